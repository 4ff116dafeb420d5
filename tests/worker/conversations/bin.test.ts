import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, expect, test, vi } from "vitest";
import { createMessage, textOf } from "../../../src/agent/message.ts";
import { defaultSettings } from "../../../src/agent/settings.ts";
import conversationsFeature from "../../../src/worker/conversations/feature.ts";
import { createHost } from "../../../src/worker/create-host.ts";

beforeEach(() => void (globalThis.indexedDB = new IDBFactory()));

function openTab() {
  const { host } = createHost(() => {});
  const { api } = conversationsFeature(host);
  async function write(title: string) {
    const conversation = host.conversations.create(defaultSettings());
    conversation.add(createMessage("user", `About ${title}`));
    conversation.update({ title });
    await conversation.queue.settled();
    return conversation.id;
  }
  const listed = async (query = "") => (await api.list({ limit: 9, query })).items.map(({ title }) => title);
  return { store: host.conversations, api, write, listed };
}

test("a deleted conversation leaves the list and the search, and a later tab restores it whole", async () => {
  const first = openTab();
  const id = await first.write("Oslo");
  await first.write("Lima");
  await first.api.remove(id);

  const later = openTab();
  expect([await later.listed(), await later.listed("oslo")]).toEqual([["Lima"], []]);
  expect(await later.api.binned()).toMatchObject([{ id, title: "Oslo" }]);
  expect((await later.api.open(id)).conversation.id).not.toBe(id);
  await later.api.restore(id);
  await later.api.restore(id);
  expect((await later.api.open(id)).messages.map(textOf)).toEqual(["About Oslo"]);
  await vi.waitFor(async () => expect(await first.listed("oslo")).toEqual(["Oslo"]));
});

test("only what is still in the bin is deleted for good", async () => {
  const { api, write, listed } = openTab();
  const ids = [await write("Oslo"), await write("Lima")];
  for (const id of ids) await api.remove(id);
  await api.restore(ids[1]);
  expect(await api.erase(ids)).toEqual([ids[0]]);
  expect([await listed(), await api.binned()]).toEqual([["Lima"], []]);
  await expect(api.restore(ids[0])).rejects.toThrow("deleted for good");
});

test("a conversation is listed for its system prompt, but not for a choice of protocol", async () => {
  const { api, listed } = openTab();
  const { id } = (await api.open()).conversation;
  await api.changeSettings(id, { protocol: "xml" });
  expect(await listed()).toEqual([]);
  await api.changeSettings(id, { systemPrompt: "Be brief." });
  expect(await openTab().listed()).toEqual([""]);
});
