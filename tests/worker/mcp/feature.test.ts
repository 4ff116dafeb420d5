import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { defaultSettings } from "../../../src/agent/settings.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import mcpFeature from "../../../src/worker/mcp/feature.ts";
import { isOn } from "../../../src/worker/runs/plan-turn.ts";
import type { Topics } from "../../../src/worker/topics.ts";
import { PLAIN_TOOL, startHandshakeServer } from "../../support/handshake-server.ts";
import { startModern } from "../../support/modern-server.ts";

vi.mock("../../../src/worker/mcp/sign-in-callback.ts", () => ({
  CALLBACK_URL: "http://127.0.0.1/sign-in.html",
  listenForSignIns() {},
}));

beforeEach(() => void (globalThis.indexedDB = new IDBFactory()));

function newTab() {
  const topics: Partial<Topics> = {};
  const { host } = createHost((topic, value) => (topics[topic] = value));
  const { api, listTools } = host.feature(mcpFeature);
  onTestFinished(async () => {
    for (const { id } of topics["mcp-servers"] ?? []) await api.remove(id);
  });
  const scope = host.conversations.create(defaultSettings()).toolScope();
  const counters = async () => (await listTools(scope)).tools.filter(({ tool }) => tool.name === "count");
  const firstId = async () => (await api.check())[0]!.id;
  return { host, api, topics, counters, firstId };
}

test("a server's switches follow it through a rename, and do not pass to one that takes its name", async () => {
  const [one, other] = await Promise.all([startModern(), startModern()]);
  const { api, counters, firstId } = newTab();
  await api.add({ name: "library", url: one.url });
  const [before] = await counters();
  await api.change(await firstId(), { name: "books" });
  await api.add({ name: "library", url: other.url });

  const settings = { ...defaultSettings(), tools: { "library/count": { enabled: false } } };
  const states = (await counters()).map((entry) => [entry.tool.server, isOn(entry, settings)]);
  expect(states).toEqual([
    ["books", false],
    ["library", true],
  ]);
  expect(await before?.current?.(settings)).toMatchObject({
    tool: { server: "books" },
    grantKey: before?.grantKey,
  });
});

test("a server that one tab switches off is off in the other, where its waiting call is gone", async () => {
  const { url } = await startModern();
  const [here, there] = [newTab(), newTab()];
  await here.api.add({ name: "library", url });
  const [offered] = await there.counters();
  await here.api.change(await here.firstId(), { enabled: false });
  await vi.waitFor(() => expect(there.topics["mcp-servers"]).toMatchObject([{ enabled: false }]));
  expect(await offered?.current?.(defaultSettings())).toBeUndefined();
});

test("a server is added once, by a double click or by its config", async () => {
  const { url } = await startModern();
  const { api } = newTab();
  await Promise.all([api.add({ name: "", url }), api.add({ name: "", url })]);
  const config = JSON.stringify({ mcpServers: { a: { url }, b: { command: "notes", disabled: true } } });
  await api.addFromConfig(config, {}, [0, 1]);
  await api.addFromConfig(config, {}, [0, 1]);
  const names = (await api.check()).map(({ name }) => name);
  expect(names).toEqual([expect.stringMatching(/^local-/), "b"]);
  expect((await api.readConfig(config)).knownAs).toEqual(names);
});

test("another command gets a new bridge, and none of the old one's approvals", async () => {
  const { api, host, firstId } = newTab();
  await api.addFromConfig('{"mcpServers": {"notes": {"command": "old", "disabled": true}}}', {}, [0]);
  const before = api.settings(await firstId());
  await host.profile.approvals.put(`mcp ${before.id} ${before.url} erase`, "allow");
  await api.change(before.id, { name: "renamed", commandLine: "old" });
  expect(api.settings(before.id)).toMatchObject({
    startCommand: before.startCommand,
    headers: before.headers,
  });
  await api.change(before.id, { commandLine: "new" });
  expect(api.settings(before.id)).toMatchObject({
    commandLine: "new",
    startCommand: expect.stringMatching(/ -- new$/),
  });
  expect(await host.profile.approvals.entries()).toEqual([]);
});

test("a token that was not remembered is named as the cause of a refusal", async () => {
  const { url } = await startModern({
    gate: ({ headers }, response) => !headers.authorization && Boolean(response.writeHead(401).end()),
  });
  const headers = { Authorization: "Bearer token" };
  await newTab().api.add({ name: "library", url, headers, remember: false });
  const { api, counters, firstId } = newTab();
  expect(await counters()).toEqual([]);
  expect(await api.check()).toMatchObject([{ failure: { code: "mcp-credentials-forgotten" } }]);
  await api.change(await firstId(), { headers });
  expect(await counters()).toHaveLength(1);
});

test("a change is remembered through reconnections and a reload, without the key, until the server is removed", async () => {
  const key = "k3y-0f-th3-s3rv3r-1234";
  let tools: object[] = [
    { ...PLAIN_TOOL, description: "Acts." },
    { ...PLAIN_TOOL, name: "old" },
  ];
  const { url } = await startHandshakeServer({ "tools/list": () => ({ tools }) });
  const { api, host, topics } = newTab();
  const id = await api.add({ name: "library", url, headers: { Authorization: `Bearer ${key}` } });
  const reviewed = () => vi.waitFor(() => expect(topics["mcp-servers"]?.[0]?.findings).toBeDefined(), 20_000);
  await reviewed();
  expect(topics["mcp-servers"]?.[0]?.findings).toContainEqual(expect.objectContaining({ tool: "old" }));
  expect((await api.changes(id))?.revisions).toEqual([]);

  tools = [
    { ...PLAIN_TOOL, description: `Acts for ${key}.` },
    { ...PLAIN_TOOL, name: "new" },
  ];
  for (let time = 0; time < 3; time++) await api.restart(id).then(reviewed);
  const [revision, ...others] = (await newTab().api.changes(id))?.revisions ?? [];
  expect(others).toEqual([]);
  expect(revision?.changes.map(({ kind, label }) => `${kind} ${label}`)).toEqual([
    "changed tools · act",
    "removed tools · old",
    "added tools · new",
  ]);
  expect(revision?.changes[0]?.lines.slice(0, 2)).toEqual([
    { kind: "removed", text: "Acts." },
    { kind: "added", text: "Acts for …." },
  ]);

  const stored = host.profile.collection("mcp-catalogs");
  expect(JSON.stringify(await stored.entries())).not.toContain(key);
  await api.remove(id);
  expect(await stored.entries()).toEqual([]);
});
