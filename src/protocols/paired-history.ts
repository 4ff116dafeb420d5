import {
  partsOf,
  textOf,
  type Message,
  type Part,
  type ToolCallPart,
  type ToolResultPart,
} from "../agent/message.ts";
import type { ModelIdentity } from "../agent/model.ts";

export interface CallWithResult {
  call: ToolCallPart;
  result: ToolResultPart;
  /** The tool message. Absent when the history has none, and the result is a stand-in. */
  message?: Message;
}

export type HistoryEntry =
  | { role: "user"; message: Message }
  | { role: "assistant"; message: Message; calls: CallWithResult[] }
  /** Stands in for the user where providers demand one: first, last, and between two replies. */
  | { role: "filler"; text: string };

const NO_RESULT = "The call was cancelled before a result arrived. It may or may not have taken effect.";

/** A history in a shape that providers accept: no empty message, and every call with one result. */
export function pairedHistory(history: readonly Message[]): HistoryEntry[] {
  const steps: HistoryEntry[] = [];
  /** Of the latest reply, in their order. */
  let unanswered: CallWithResult[] = [];
  const isModelsTurn = () => {
    const last = steps.at(-1);
    return last !== undefined && (last.role !== "assistant" || last.calls.length > 0);
  };
  const fill = () =>
    steps.push({ role: "filler", text: steps.length > 0 ? "Continue." : "(Start of the conversation.)" });

  for (const message of history) {
    if (message.role === "tool") {
      for (const result of partsOf(message, "tool-result")) {
        const at = unanswered.findIndex(({ call }) => call.toolCallId === result.toolCallId);
        const entry = unanswered[at];
        if (!entry) continue;
        entry.result = result;
        entry.message = message;
        unanswered.splice(at, 1);
      }
    } else if (message.role === "user") {
      if (message.content.some(saysSomething)) steps.push({ role: "user", message });
    } else {
      const calls = partsOf(message, "tool-call").map((call) => ({ call, result: cancelled(call) }));
      if (calls.length === 0 && !textOf(message).trim()) continue;
      if (!isModelsTurn()) fill();
      steps.push({ role: "assistant", message, calls });
      unanswered = [...calls];
    }
  }
  if (!isModelsTurn()) fill();
  return steps;
}

function saysSomething(part: Part): boolean {
  if (part.type === "text" || (part.type === "note" && part.kind === "context"))
    return part.text.trim() !== "";
  return part.type === "image" || part.type === "file" || part.type === "note";
}

function cancelled({ toolCallId, toolName }: ToolCallPart): ToolResultPart {
  return {
    type: "tool-result",
    toolCallId,
    toolName,
    output: NO_RESULT,
    isError: true,
    outcome: "cancelled",
  };
}

export function isMadeBy({ turn }: Message, model: ModelIdentity): boolean {
  return turn?.model.id === model.id && turn.model.source === model.source;
}
