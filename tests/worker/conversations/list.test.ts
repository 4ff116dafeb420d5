import { afterEach, expect, test, vi } from "vitest";
import { createMessage, type Part } from "../../../src/agent/message.ts";
import { agentLog } from "../../support/agent-log.ts";
import { call, result, snapshotOf, startWorker, text, withImported } from "../overview/set-up.ts";

const TRIP = snapshotOf(
  ["user", text("Plan a trip.")],
  ["assistant", call("ask_followup_question", { question: "Which harbour?" })],
  ["tool", result("ask_followup_question", "Bergen")],
  ["assistant", call("read_file", { path: "C:\\trips\\ferry.txt" })],
  ["tool", result("read_file", { sails: 'at "noon"' })],
  ["assistant", text("Take the early boat.")],
);
const FAILED = snapshotOf(
  ["user", text("Delete it.")],
  ["assistant", call("remove", {})],
  ["tool", result("remove", "Permission denied", { isError: true })],
);

/** Gives how often a conversation's messages have been read from the database since. */
function countReadings(): () => number {
  const { mock } = vi.spyOn(IDBObjectStore.prototype, "getAll");
  return () =>
    mock.contexts.filter((store) => store instanceof IDBObjectStore && store.name === "messages").length;
}

afterEach(() => vi.restoreAllMocks());

test.each([
  ["a question to the user", "which harbour", "m1"],
  ["the user's answer", "BERGEN", "m2"],
  ["a call's name", "read_file", "m3"],
  ["an argument", "c:\\trips\\ferry", "m3"],
  ["a result", 'at "noon"', "m4"],
  ["the model's answer, beside a word of the title", "trip boat", "m5"],
])("a search finds %s", async (_, query, messageId) => {
  const { conversations, id } = await withImported(TRIP, FAILED);
  expect((await conversations.list({ limit: 9, query })).items).toMatchObject([{ id, hit: { messageId } }]);
});

test("typing reads each conversation once, and again when it has changed", async () => {
  const { conversations, ids } = await withImported(TRIP, FAILED);
  const readings = countReadings();
  for (const query of ["be", "ber", "bergen", "berg", "denied"])
    await conversations.list({ limit: 9, query });
  expect(readings()).toBe(2);

  const elsewhere = await startWorker().host.conversations.get(ids[1]!);
  elsewhere.add({ ...createMessage("user", "Bergen, then."), parentId: "m2" });
  await elsewhere.queue.settled();
  expect((await conversations.list({ limit: 9, query: "bergen" })).items).toHaveLength(2);

  elsewhere.update({ deletedAt: 1 });
  await expect
    .poll(async () => (await conversations.list({ limit: 9, query: "bergen" })).items)
    .toHaveLength(1);
});

test("a standing search reads nothing as a conversation grows, and follows every change to the list", async () => {
  const { conversations, host, ids } = await withImported(TRIP, FAILED);
  const found = async () =>
    (await conversations.list({ limit: 9, query: "bergen" })).items.map(({ id }) => id);
  const growing = await host.conversations.get(ids[1]!);
  expect(await found()).toEqual([ids[0]]);

  const [listings, readings] = [vi.spyOn(IDBIndex.prototype, "openCursor"), countReadings()];
  growing.add({ ...createMessage("user", "Oslo?"), parentId: "m2" });
  expect(await found()).toEqual([ids[0]]);
  growing.add({ ...createMessage("assistant", "Bergen."), parentId: growing.header.leafId });
  await conversations.update(ids[0]!, { pinned: true });
  expect(await found()).toEqual(ids);
  await conversations.remove(ids[0]!);
  expect(await found()).toEqual([ids[1]]);
  await host.conversations.remove(ids[1]!);
  expect(await found()).toEqual([]);
  expect(listings).not.toHaveBeenCalled();
  // The one that was pinned had to be loaded for that.
  expect(readings()).toBe(1);
});

test("a hit on another branch opens that branch, with a page around the hit", async () => {
  const { conversations, host, id } = await withImported(agentLog(60));
  const conversation = await host.conversations.get(id);
  const { leafId } = conversation.header;
  await conversations.editMessage(id, conversation.branch()[0]!.id, [{ type: "text", text: "Never mind." }]);
  const { hit } = (await conversations.list({ limit: 9, query: "part-24.ts" })).items[0]!;
  const page = await conversations.around(id, hit!.messageId);
  expect(conversation.header.leafId).toBe(leafId);
  expect([page?.earlier, page?.messages.length, page?.messages[20]?.id]).toEqual([27, 40, hit?.messageId]);
  expect((await conversations.later(id, page!.messages.at(-1)!.id)).earlier).toBe(67);
});

async function failedIn({ conversations }: Pick<ReturnType<typeof startWorker>, "conversations">) {
  return conversations.withFailures((await conversations.list({ limit: 9 })).items);
}

test("a conversation is read for its failures once, and not again after a reload or a new title", async () => {
  const { ids, ...worker } = await withImported(TRIP, FAILED);
  expect(await failedIn(worker)).toEqual([ids[1]]);
  await worker.conversations.update(ids[1]!, { title: "Renamed" });
  await (await worker.host.conversations.get(ids[1]!)).queue.settled();
  const readings = countReadings();
  expect(await failedIn(startWorker())).toEqual([ids[1]]);
  expect(readings()).toBe(0);
});

test("the mark follows the open branch", async () => {
  const { id, ...worker } = await withImported(TRIP);
  const conversation = await worker.host.conversations.get(id);
  expect(await failedIn(worker)).toEqual([]);
  const mistake = { kind: "unknown-tool", message: "There is no such tool." } as const;
  const badCall: Part = { type: "tool-call", toolCallId: "d", toolName: "sail", input: {}, mistake };
  conversation.add({ ...createMessage("assistant", [badCall]), parentId: "m5" });
  expect(await failedIn(worker)).toEqual([id]);
  conversation.add({ ...createMessage("assistant", "Done."), parentId: "m5" }, true);
  expect(await failedIn(worker)).toEqual([]);
});

test.each([
  ["the list", IDBIndex.prototype, "openCursor"],
  ["the messages", IDBObjectStore.prototype, "getAll"],
])("a standing search makes up for a failed reading of %s", async (_, prototype, method) => {
  const { conversations } = await withImported(TRIP);
  const found = async () => (await conversations.list({ limit: 9, query: "bergen" })).items;
  const failing = vi.spyOn(prototype, method).mockImplementation(() => {
    throw new DOMException("The disk is busy.", "UnknownError");
  });
  expect(await found()).toEqual([]);
  failing.mockRestore();
  expect(await found()).toHaveLength(1);
});
