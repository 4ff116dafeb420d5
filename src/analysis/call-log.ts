import { sortedJson } from "../agent/json.ts";
import type { ToolCallPart, ToolResultPart } from "../agent/message.ts";

type Call = Pick<ToolCallPart, "toolName" | "server" | "input">;

const identities = new WeakMap<Call, string>();

/** Equal for calls of one tool with the same arguments, whichever server is named. */
function identityOf(call: Call): string {
  const identity = identities.get(call) ?? sortedJson([call.toolName, call.input]);
  identities.set(call, identity);
  return identity;
}

export function isSameCall(a: Call, b: Call): boolean {
  return a.server === b.server && identityOf(a) === identityOf(b);
}

export interface MadeCall {
  call: ToolCallPart;
  result?: ToolResultPart;
}

/** The calls of a run so far. A rule looks one up here, where reading the run again would cost its square. */
export class CallLog {
  last: MadeCall | undefined;
  hasResults = false;
  /** For each server that a call went to: how often, and the latest time. */
  readonly #made = new Map<string, Map<string | undefined, { times: number; latest: MadeCall }>>();

  add(made: MadeCall): void {
    const { call, result } = made;
    const byServer = this.#made.get(identityOf(call)) ?? new Map();
    byServer.set(call.server, { times: (this.find(call)?.times ?? 0) + 1, latest: made });
    this.#made.set(identityOf(call), byServer);
    this.last = made;
    this.hasResults ||= result !== undefined;
  }

  find(call: Call): { times: number; latest: MadeCall } | undefined {
    return this.#made.get(identityOf(call))?.get(call.server);
  }

  /** On any server, since a call that is only spoken of seldom names one. */
  has(call: Call): boolean {
    return this.#made.has(identityOf(call));
  }
}
