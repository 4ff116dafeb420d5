import { expect, test } from "vitest";
import { createResult } from "../../../src/agent/interruption.ts";
import { createMessage, type Message, type ToolCallPart, type Turn } from "../../../src/agent/message.ts";
import { contextUse } from "../../../src/ui/chat/context-use.ts";
import { rowsOf, viewStart } from "../../../src/ui/chat/rows.ts";
import { withText } from "../../../src/ui/chat/with-text.ts";
import { endingOf } from "../../../src/ui/state/ending.ts";

const call: ToolCallPart = { type: "tool-call", toolCallId: "c", toolName: "clock", input: {} };
const question = createMessage("user", "Time?");
const calling = createMessage("assistant", [call]);
const result = createResult(call, "cancelled");

function reply(turn: Partial<Turn>): Message {
  return {
    ...createMessage("assistant", "Noon"),
    turn: { protocol: "xml", model: { id: "m", source: "s" }, finishReason: "stop", ...turn },
  };
}

test("a result joins the turn that called for it, and one without a call stands alone", () => {
  const stray = createResult({ ...call, toolCallId: "other" }, "unknown");
  expect(rowsOf([question, calling, result, stray], "live")).toEqual([
    { id: question.id, message: question, answers: [] },
    { id: calling.id, message: calling, answers: [result] },
    { id: stray.id, message: stray, answers: [] },
    { id: "live", answers: [] },
  ]);
});

test("only the row that changed is a new object", () => {
  const before = rowsOf([question, calling], undefined);
  const after = rowsOf([question, calling, result], undefined, before);
  expect(after.map((row, index) => row === before[index])).toEqual([true, false]);
});

test("the model's view begins where the latest compaction says", () => {
  const sizes = { tokensBefore: 9, tokensAfter: 4 };
  const shortened = reply({ compaction: { shortenBeforeId: "a", ...sizes } });
  const cut = reply({ compaction: { keepFromId: "b", shortenBeforeId: "c", ...sizes } });
  expect(viewStart([question])).toBeUndefined();
  expect(viewStart([shortened, question])?.messageId).toBe("a");
  expect(viewStart([shortened, cut, question])?.messageId).toBe("b");
});

test("the context meter takes reported usage before an estimate, and skips turns with neither", () => {
  const estimate = { inputTokens: 10, outputTokens: 1 };
  const usage = { inputTokens: 20, outputTokens: 2 };
  expect(contextUse([reply({ estimate })])).toEqual({ tokens: 11, estimated: true });
  expect(contextUse([reply({ estimate, usage }), reply({})])).toEqual({ tokens: 22, estimated: false });
});

test("a run's ending holds only on the branch where it ended", () => {
  const failure = { code: "timeout", message: "Silent.", remedy: "Retry." };
  const lastRun = { status: "interrupted", messageId: result.id } as const;
  expect(endingOf(result, lastRun)).toEqual({ status: "interrupted" });
  expect(endingOf(question, lastRun)).toEqual({ status: "unanswered" });
  expect(endingOf(reply({}), lastRun)).toEqual({ status: "completed" });
  expect(endingOf(reply({ finishReason: "error", failure }), lastRun)).toEqual({ status: "failed", failure });
});

test("an edit replaces the text and keeps the other parts in their order", () => {
  const reasoning = { type: "reasoning", text: "Hmm" } as const;
  const text = (words: string) => ({ type: "text", text: words }) as const;
  expect(withText([reasoning, text("a"), call, text("b")], "c")).toEqual([reasoning, text("c"), call]);
  expect(withText([reasoning], "c")).toEqual([reasoning, text("c")]);
  expect(withText([text("a"), call], " ")).toEqual([call]);
});
