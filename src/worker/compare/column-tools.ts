import type { Clearance } from "../../agent/loop/run-options.ts";
import { partsOf, type Message, type ToolCallPart } from "../../agent/message.ts";
import { ToolOutput } from "../../agent/tool.ts";
import { fileTools } from "../../tools/workspace/file-tools.ts";
import type { Host } from "../host.ts";
import type { ActiveRun } from "../runs/begin-run.ts";
import { CallGate, type ProposedCall } from "../runs/call-gate.ts";
import { createCallKeys, type Outcome, sharedOutput, type SharedResults } from "./shared-results.ts";

/** Gives a column's call the result that another column has, or else runs it. One call at a time. */
export class ColumnTools {
  readonly #host: Host;
  readonly #run: ActiveRun;
  readonly #shared: SharedResults;
  /** Columns may give their calls the same ids, so questions go by the lane's. */
  readonly #laneId: string;
  readonly #keyOf = createCallKeys();
  #borrowed: ToolOutput | undefined;
  #report: ((outcome: Outcome) => void) | undefined;

  constructor(host: Host, run: ActiveRun, shared: SharedResults, laneId: string) {
    this.#host = host;
    this.#run = run;
    this.#shared = shared;
    this.#laneId = laneId;
  }

  async clear(call: ProposedCall, toolCall: ToolCallPart): Promise<Clearance> {
    const { tool, source, asks } = call.entry;
    // Each column has its own files, so these tools share nothing and change nothing outside it.
    if (source === "built-in" && fileTools.some(({ name }) => name === tool.name))
      return this.#pass(call, false);

    const claim = this.#shared.claim(this.#keyOf(toolCall));
    if ("outcome" in claim) {
      const outcome = await claim.outcome;
      if (outcome instanceof ToolOutput) this.#borrowed = outcome;
      if (outcome) return outcome instanceof ToolOutput ? { execute: () => outcome } : { approval: outcome };
    } else this.#report = claim.report;

    // "Always allow" does not cover a side effect that would happen once in every column.
    const clearance = await this.#pass(call, !tool.readOnly && asks !== "no");
    if (clearance.approval?.approved === false) this.#report?.(clearance.approval);
    return clearance;
  }

  async #pass(call: ProposedCall, insists: boolean): Promise<Clearance> {
    const toolCallId = this.#laneId;
    const { execute, ...rest } = await new CallGate(this.#host, this.#run, call, toolCallId).clear({
      insists,
    });
    return { ...rest, execute: execute && ((input, context) => execute(input, { ...context, toolCallId })) };
  }

  /** Passes a call's result on to the columns that wait for it. Tells whether it was borrowed. */
  settle(message?: Message): boolean {
    const [result] = message ? partsOf(message, "tool-result") : [];
    this.#report?.(sharedOutput(result));
    const borrowed = this.#borrowed !== undefined;
    this.#report = this.#borrowed = undefined;
    return borrowed;
  }
}
