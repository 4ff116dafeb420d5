import { shortHash } from "../agent/id.ts";
import { type JsonObject, parseJson, sortedJson } from "../agent/json.ts";
import type { ReplyMessage, RequestCall } from "../agent/model-request.ts";
import type { CallIds } from "./call-ids.ts";
import type { SentBlock } from "./sent-prompt.ts";

/** How an API spells the items of a reply. `original` is the item that the new one stands in for. */
export interface ItemFormat {
  read(item: JsonObject): SentBlock;
  text(text: string, original?: JsonObject): JsonObject;
  call(call: RequestCall, original?: JsonObject): JsonObject;
}

/**
 * The history of a request as it is written. Providers bind reasoning to everything before it, so a reply
 * goes back as it came only while that prefix has the hash that it had then.
 */
export class WrittenHistory<Entry extends JsonObject> {
  readonly entries: Entry[] = [];
  /** Whether the latest reply had reasoning that could not go back. */
  lostReasoning = false;
  readonly #ids: CallIds;
  readonly #format: ItemFormat;
  readonly #preamble: unknown;
  #hash: string | undefined;
  #hashed = 0;

  /** `preamble` is what precedes the history: the API, the system prompt and the tools. */
  constructor(preamble: unknown, ids: CallIds, format: ItemFormat) {
    this.#preamble = preamble;
    this.#ids = ids;
    this.#format = format;
  }

  /** The hash of all that is written so far. Each entry is hashed once, and only if someone asks. */
  readonly prefix = (): string => {
    this.#hash ??= shortHash(JSON.stringify(this.#preamble));
    for (; this.#hashed < this.entries.length; this.#hashed++)
      this.#hash = shortHash(this.#hash + JSON.stringify(this.entries[this.#hashed]));
    return this.#hash;
  };

  /** The items of the reply that comes next. Its text and calls are the history's, which a hook or a cut may have changed. */
  itemsOf({ text, calls, own }: ReplyMessage): JsonObject[] {
    const format = this.#format;
    const verbatim = own?.verbatim;
    const holds = verbatim !== undefined && verbatim.prefix === this.prefix();
    this.lostReasoning = verbatim?.hasReasoning === true && !holds;

    const originals = (holds ? verbatim.items : []).map((item) => ({ item, block: format.read(item) }));
    const said = originals.map(({ block }) => (block.kind === "text" ? block.text : "")).join("");
    const sameText = unspaced(said) === unspaced(text);
    let unwrittenText = sameText || !text.trim() ? undefined : text;
    const unwrittenCalls = [...calls];
    const withId = (call: RequestCall) => ({ ...call, id: this.#ids.forCall(call.id, own !== undefined) });

    const items: JsonObject[] = [];
    for (const { item, block } of originals) {
      if (block.kind === "text") {
        if (sameText && block.text.trim()) items.push(item);
        if (unwrittenText) items.push(format.text(unwrittenText, item));
        unwrittenText = undefined;
      } else if (block.kind === "call") {
        const at = unwrittenCalls.findIndex(({ id }) => id === block.id);
        for (const call of at < 0 ? [] : unwrittenCalls.splice(at, 1).map(withId))
          items.push(isSameCall(block, call) ? item : format.call(call, item));
      } else items.push(item);
    }
    if (unwrittenText) items.push(format.text(unwrittenText));
    items.push(...unwrittenCalls.map((call) => format.call(withId(call))));
    // Reasoning with nothing after it is refused.
    return items.slice(0, items.findLastIndex((item) => format.read(item).kind !== "reasoning") + 1);
  }
}

const unspaced = (text: string) => text.replace(/\s+/g, "");

function isSameCall(block: SentBlock & { kind: "call" }, { id, name, input }: RequestCall): boolean {
  return block.id === id && block.name === name && sortedJson(parseJson(block.text)) === sortedJson(input);
}
