import { sortedJson } from "../../agent/json.ts";
import type { Approval } from "../../agent/loop/run-options.ts";
import { type Message, partsOf, type ToolCallPart, type ToolResultPart } from "../../agent/message.ts";
import { ToolOutput } from "../../agent/tool.ts";
import { resultOf, resultsAfter } from "../../analysis/turn-record.ts";

/** How a call ended: with its result, or with the user's refusal. `undefined`: it was cancelled. */
export type Outcome = ToolOutput | Approval | undefined;

/**
 * The outcomes of a comparison's calls, so that a call which several columns make runs once. A
 * column's second identical call pairs with another's second, since its result may well differ.
 */
export class SharedResults {
  readonly #outcomes = new Map<string, Promise<Outcome>>();

  /** `recorded` is the stretch of the conversation that is being replayed. */
  constructor(recorded: readonly Message[]) {
    const keyOf = createCallKeys();
    for (const [index, message] of recorded.entries()) {
      for (const call of partsOf(message, "tool-call")) {
        const output = sharedOutput(resultOf(resultsAfter(recorded, index), call));
        if (output) this.#outcomes.set(keyOf(call), Promise.resolve(output));
      }
    }
  }

  /**
   * The first column to make a call gets `report`, and must call it. Later ones get the `outcome` to
   * wait for.
   */
  claim(key: string): { outcome: Promise<Outcome> } | { report(outcome: Outcome): void } {
    const outcome = this.#outcomes.get(key);
    if (outcome) return { outcome };
    let report!: (outcome: Outcome) => void;
    this.#outcomes.set(key, new Promise((resolve) => (report = resolve)));
    return { report };
  }
}

/** Names the calls of one column, in the order in which it makes them. */
export function createCallKeys(): (call: ToolCallPart) => string {
  const counts = new Map<string, number>();
  return ({ server, toolName, input }) => {
    const signature = sortedJson([server, toolName, input]);
    counts.set(signature, (counts.get(signature) ?? 0) + 1);
    return `${counts.get(signature)} ${signature}`;
  };
}

/** Only of a call that ran as the model wrote it. */
export function sharedOutput(result: ToolResultPart | undefined): ToolOutput | undefined {
  const ranAsWritten = result && (result.outcome ?? "ran") === "ran" && result.editedInput === undefined;
  return ranAsWritten ? new ToolOutput(result.output, result) : undefined;
}
