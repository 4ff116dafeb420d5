import {
  isFromUser,
  type Message,
  partsOf,
  textOf,
  type ToolCallPart,
  type ToolResultPart,
} from "../agent/message.ts";
import type { Setup } from "../agent/settings.ts";
import type { SentPrompt } from "../apis/sent-prompt.ts";
import { CallLog } from "./call-log.ts";

/** All that is known about one turn. A capture may lack everything optional, and `message.turn` too. */
export interface TurnRecord {
  /** The branch before the turn. */
  history: readonly Message[];
  /** The last of `history`. */
  previous?: Message;
  /** The calls since the user last spoke. The loop's own reminders are not the user speaking. */
  run: CallLog;
  message: Message;
  /** The results of its calls. */
  results: ToolResultPart[];
  setup?: Setup;
  /** Its last request, as recorded. */
  sent?: SentPrompt;
  /** That request after the chat template, if someone has fetched it. */
  templated?: string;
}

/** The turn of the assistant message at `index`. */
export function turnAt(
  branch: readonly Message[],
  index: number,
  setups?: ReadonlyMap<string, Setup>,
): TurnRecord {
  const message = branch[index]!;
  const setup = setups?.get(message.turn?.setupId ?? "");
  const history = branch.slice(0, index);
  const run = new CallLog();
  for (let at = history.findLastIndex(isFromUser) + 1; at < index; at++) logTurn(run, branch, at);
  return { history, previous: history.at(-1), run, message, results: resultsAfter(branch, index), setup };
}

/** Adds the calls of the message at `index`, with their results. */
export function logTurn(run: CallLog, branch: readonly Message[], index: number): void {
  const calls = partsOf(branch[index]!, "tool-call");
  const results = calls.length > 0 ? resultsAfter(branch, index) : [];
  for (const call of calls) run.add({ call, result: resultOf(results, call) });
}

/** Another agent made it: its prompt is not ours, and its calls went through none of our checks. */
export function isForeign(message: Message): boolean {
  return message.turn?.runId === undefined;
}

/** What the model wrote outside its function calls, with the markup where that was kept. */
export function replyText(message: Message): string {
  return message.turn?.rawText ?? textOf(message);
}

export function resultsAfter(branch: readonly Message[], index: number): ToolResultPart[] {
  const results: ToolResultPart[] = [];
  for (let at = index + 1; branch[at]?.role === "tool"; at++)
    results.push(...partsOf(branch[at]!, "tool-result"));
  return results;
}

export function resultOf(results: readonly ToolResultPart[], call: ToolCallPart): ToolResultPart | undefined {
  return results.find((result) => result.toolCallId === call.toolCallId);
}

/** The arguments as the model wrote them, where that is known. */
export function writtenInput(call: ToolCallPart): string {
  return call.rawInput ?? JSON.stringify(call.input) ?? "";
}
