import { newToolCallId, shortHash } from "../agent/id.ts";
import type { ModelCall } from "../agent/model.ts";

/** The only form that Mistral takes, and one that every provider does. */
const NINE_CHARACTERS = /^[A-Za-z0-9]{9}$/;

/**
 * Gives the calls of one request ids that its API accepts. A model gets its own back if they fit
 * `allowed`, since signatures can refer to them. Foreign and repeated ids become nine letters or digits.
 */
export class CallIds {
  readonly #allowed: RegExp;
  readonly #used = new Set<string>();
  /** The ids that no result has taken yet, by the id in the history. */
  readonly #waiting = new Map<string, string[]>();

  constructor(allowed: RegExp) {
    this.#allowed = allowed;
  }

  forCall(id: string, isOwn: boolean): string {
    let sent = (isOwn ? this.#allowed : NINE_CHARACTERS).test(id) ? id : "";
    while (!sent || this.#used.has(sent)) sent = `id${shortHash(`${this.#used.size} ${id} ${sent}`)}`;
    this.#used.add(sent);
    this.#waiting.set(id, [...(this.#waiting.get(id) ?? []), sent]);
    return sent;
  }

  forResult(id: string): string {
    return this.#waiting.get(id)?.shift() ?? id;
  }
}

/** A reply's calls, with a new id in place of one that is missing or repeated. */
export function withDistinctIds(calls: readonly ModelCall[], newId = newToolCallId): ModelCall[] {
  const taken = new Set([""]);
  return calls.map((call) => {
    const id = taken.has(call.id) ? newId() : call.id;
    taken.add(id);
    return { ...call, id };
  });
}
