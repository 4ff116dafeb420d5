import type { Approval } from "../../agent/loop/run-options.ts";
import { partsOf, type Message, type ToolCallPart } from "../../agent/message.ts";
import { ToolOutput, type Tool } from "../../agent/tool.ts";
import { fileTools } from "../../tools/workspace/file-tools.ts";
import type { AvailableTool, Host } from "../host.ts";
import { approveCall } from "../runs/approve-call.ts";
import { createCallKeys, type Outcome, type SharedResults } from "./shared-results.ts";

type Place = { conversationId: string; toolCallId: string; signal: AbortSignal };

/** Gives a column's call the result that another column has, or else runs it. One call at a time. */
export class ColumnTools {
  readonly #host: Host;
  readonly #shared: SharedResults;
  readonly #place: Place;
  readonly #keyOf = createCallKeys();
  #borrowed: ToolOutput | undefined;
  #report: ((outcome: Outcome) => void) | undefined;

  constructor(host: Host, shared: SharedResults, place: Place) {
    this.#host = host;
    this.#shared = shared;
    this.#place = place;
  }

  wrap(tool: Tool): Tool {
    const { toolCallId } = this.#place;
    return {
      ...tool,
      execute: (input, context) => this.#borrowed ?? tool.execute(input, { ...context, toolCallId }),
    };
  }

  async approve(entry: AvailableTool, toolCall: ToolCallPart, input: unknown): Promise<Approval | undefined> {
    const { tool } = entry;
    // Each column has its own files, so these tools share nothing and change nothing outside it.
    if (entry.source === "built-in" && fileTools.some(({ name }) => name === tool.name))
      return approveCall(this.#host, entry, input, this.#place);

    const claim = this.#shared.claim(this.#keyOf(toolCall));
    if ("outcome" in claim) {
      const outcome = await claim.outcome;
      if (outcome instanceof ToolOutput) this.#borrowed = outcome;
      if (outcome) return outcome instanceof ToolOutput ? undefined : outcome;
    } else this.#report = claim.report;

    // "Always allow" does not cover a side effect that would happen once in every column.
    const hasEffects = !tool.readOnly && entry.asks !== "no";
    const approval = await approveCall(
      this.#host,
      hasEffects ? { ...entry, asks: "always" } : entry,
      input,
      this.#place,
    );
    if (approval?.approved === false) this.#report?.(approval);
    return approval;
  }

  /** Passes a call's result on to the columns that wait for it. Tells whether it was borrowed. */
  settle(message?: Message): boolean {
    const [result] = message ? partsOf(message, "tool-result") : [];
    const shareable = result && (result.outcome ?? "ran") === "ran" && result.editedInput === undefined;
    this.#report?.(shareable ? new ToolOutput(result.output, result) : undefined);
    const borrowed = this.#borrowed !== undefined;
    this.#report = this.#borrowed = undefined;
    return borrowed;
  }
}
