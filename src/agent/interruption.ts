import { createMessage, type Message, partsOf, type ToolCallPart } from "./message.ts";

const EXPLANATIONS = {
  cancelled: "The call was cancelled before it finished.",
  unknown: "The run was interrupted and no result was recorded. The call may or may not have taken effect.",
};

/** The result of a call that never got one of its own. */
export function createResult(
  { toolCallId, toolName }: ToolCallPart,
  outcome: keyof typeof EXPLANATIONS,
  output = EXPLANATIONS[outcome],
): Message {
  return createMessage("tool", [
    { type: "tool-result", toolCallId, toolName, output, isError: true, outcome },
  ]);
}

/** The calls of the history's last turn that have no result. */
export function unansweredCalls(history: readonly Message[]): ToolCallPart[] {
  const index = history.findLastIndex((message) => message.role !== "tool");
  const turn = history[index];
  if (turn?.role !== "assistant") return [];
  const answered = new Set(
    history
      .slice(index + 1)
      .flatMap((message) => partsOf(message, "tool-result").map((result) => result.toolCallId)),
  );
  return partsOf(turn, "tool-call").filter((call) => !answered.has(call.toolCallId));
}

/**
 * What has to be added before a history can go on: results for open calls, and a note of how long
 * ago it stopped. New input after a reply that was merely cut short needs no note.
 */
export function resumption(history: readonly Message[], hasInput: boolean): Message[] {
  const last = history.at(-1);
  if (!last) return [];
  const results = unansweredCalls(history).map((call) => createResult(call, "unknown"));
  const outcome = partsOf(results.at(-1) ?? last, "tool-result")[0]?.outcome;
  const interrupted =
    outcome === "cancelled" || outcome === "unknown" || (!hasInput && last.role === "assistant");
  if (!interrupted) return results;
  const idleMs = Math.max(0, Date.now() - (last.turn?.timing?.endedAt ?? last.createdAt));
  return [...results, createMessage("user", [{ type: "note", kind: "resumed", idleMs }])];
}
