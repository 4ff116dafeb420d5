import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, expect, test } from "vitest";
import { createHost } from "../../../src/worker/create-host.ts";
import { serverStore } from "../../../src/worker/mcp/server-store.ts";
import type { StoredServer } from "../../../src/worker/mcp/view.ts";

const OPEN = { id: "s", name: "notes", url: "http://127.0.0.1:1/mcp", enabled: true, addedAt: 0 };
const SERVER: StoredServer = {
  ...OPEN,
  headers: { Authorization: "Bearer token" },
  oauthClient: { id: "client", secret: "secret" },
  remember: true,
};

const newTab = () => serverStore(createHost(() => {}).host.profile);
beforeEach(() => void (globalThis.indexedDB = new IDBFactory()));

test("credentials reach another tab only while they are to be remembered", async () => {
  const tab = newTab();
  await tab.save(SERVER);
  expect(await newTab().list()).toEqual([SERVER]);

  await tab.save({ ...SERVER, remember: false });
  expect(await tab.list()).toEqual([{ ...SERVER, remember: false }]);
  expect(await newTab().list()).toEqual([
    { ...OPEN, remember: false, oauthClient: { id: "client" }, lacksCredentials: true },
  ]);
});

test("a tab's credentials do not follow a server that another tab has moved", async () => {
  const tab = newTab();
  await tab.save({ ...SERVER, remember: false });
  const moved = { ...OPEN, url: "http://127.0.0.1:2/mcp", remember: false };
  await newTab().save(moved);
  expect(await tab.list()).toEqual([moved]);
});
