import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { expect, test } from "vitest";
import { createMessage, partsOf, textOf } from "../../../src/agent/message.ts";
import { defaultSettings } from "../../../src/agent/settings.ts";
import type { Journal } from "../../../src/storage/schema.ts";
import { createHost } from "../../../src/worker/create-host.ts";

const question = createMessage("user", "Go.");
const calling = (id: string) => ({
  ...createMessage("assistant", [
    { type: "tool-call", toolCallId: "first", toolName: "send", input: {} },
    { type: "tool-call", toolCallId: "second", toolName: "send", input: {} },
  ]),
  id,
  parentId: question.id,
});
const reply = {
  messageId: "half",
  protocol: "xml" as const,
  model: { id: "m", source: "s" },
  parts: [{ type: "text" as const, text: "Half" }],
};

/** The conversation as the next worker finds it, after one died and left this journal. */
async function reopened(leafId: string, journal: Journal) {
  globalThis.indexedDB = new IDBFactory();
  const conversation = createHost(() => {}).host.conversations.create(defaultSettings());
  for (const message of [question, calling("a"), calling("b")]) conversation.add(message);
  conversation.update({ leafId });
  conversation.queue.add({ store: "journals", value: journal });
  await conversation.queue.settled();
  return createHost(() => {}).host.conversations.get(conversation.id);
}

const outcomesOn = (branch) =>
  branch.flatMap((message) => partsOf(message, "tool-result")).map(({ outcome }) => outcome);

test("the reply in a journal of release 0.1 joins the open branch", async () => {
  const conversation = await reopened(question.id, { savedAt: 1, reply });
  expect(conversation.branch().map(textOf)).toEqual(["Go.", "Half"]);
  expect(conversation.header.lastRun).toEqual({ status: "interrupted", messageId: "half" });
});

test("the call in a journal of release 0.1 has an unknown outcome", async () => {
  const conversation = await reopened("a", { savedAt: 1, toolCallId: "first" });
  expect(outcomesOn(conversation.branch())).toEqual(["unknown", "cancelled"]);
});

test("each lane is closed on its own branch", async () => {
  const lanes = [{ leafId: "b", toolCallId: "first" }, { leafId: "a" }, { leafId: question.id, reply }];
  const conversation = await reopened("a", { savedAt: 1, lanes });
  const { tree } = conversation;
  expect(outcomesOn(conversation.branch())).toEqual(["cancelled", "cancelled"]);
  expect(outcomesOn(tree.branchTo(conversation.leafUnder("b")))).toEqual(["unknown", "cancelled"]);
  expect(tree.branchTo("half").map(textOf)).toEqual(["Go.", "Half"]);
  expect([conversation.run, conversation.header.lastRun?.status]).toEqual([undefined, "interrupted"]);
});
