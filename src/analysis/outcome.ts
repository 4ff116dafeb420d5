import { type Message, partsOf, type ToolResultPart } from "../agent/message.ts";

/** How a turn ended. */
export type Outcome =
  | "request-failed"
  | "cut-off"
  | "bad-call"
  | "call-failed"
  | "stopped"
  /** The user or a hook kept a call from running. */
  | "not-run"
  | "no-result"
  /** A result is a fixed answer, or the user's. */
  | "canned"
  | "edited"
  | "called"
  | "answered";

const FAILURES: Outcome[] = ["request-failed", "cut-off", "bad-call", "call-failed"];

export function isFailure(outcome: Outcome): boolean {
  return FAILURES.includes(outcome);
}

/** A call that was denied, skipped or cancelled is an error to the model, but nothing failed. */
export function isFailedResult({ isError, outcome = "ran" }: ToolResultPart): boolean {
  return isError && (outcome === "ran" || outcome === "refused");
}

export function outcomeOf(reply: Message, results: readonly ToolResultPart[]): Outcome {
  const { failure, finishReason } = reply.turn ?? {};
  const calls = partsOf(reply, "tool-call");
  if (failure || finishReason === "error") return "request-failed";
  if (finishReason === "aborted") return "stopped";
  if (finishReason === "max-tokens" || finishReason === "content-filter") return "cut-off";
  if (calls.some(({ mistake }) => mistake)) return "bad-call";
  if (results.some(isFailedResult)) return "call-failed";
  if (results.some(({ outcome = "ran" }) => outcome !== "ran")) return "not-run";
  if (results.length < calls.length) return "no-result";
  const source = results.find((result) => result.source)?.source;
  if (source) return source;
  return calls.length > 0 ? "called" : "answered";
}

/** Whether a message, be it a reply or a result, makes its turn a failure. */
export function showsFailure(message: Message): boolean {
  return message.role === "assistant"
    ? isFailure(outcomeOf(message, []))
    : partsOf(message, "tool-result").some(isFailedResult);
}
