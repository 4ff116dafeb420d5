import { shortHash } from "../agent/id.ts";
import { type JsonObject, parseJson, sortedJson } from "../agent/json.ts";
import type { ReplyMessage, RequestCall, VerbatimReply } from "../agent/model-request.ts";
import { unspaced } from "../agent/spaces.ts";
import { whileUnchanged } from "../agent/while-unchanged.ts";
import type { CallIds } from "./call-ids.ts";
import type { SentBlock } from "./sent-prompt.ts";

/** How an API spells the items of a reply. `original` is the item that the new one stands in for. */
export interface ItemFormat {
  read(item: JsonObject): SentBlock;
  text(text: string, original?: JsonObject): JsonObject;
  call(call: RequestCall, original?: JsonObject): JsonObject;
}

/** The hash of a history's start, and the entries that follow. */
type Stretch = [hash: string, entries: JsonObject[]];

/** By the reply that the stretch leads to, since every request needs the prefix of every reply. */
const keptHash = whileUnchanged<string>();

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
  readonly prefix = (): string => (this.#hash = hashOf(this.#takeStretch()));

  /** The items of the reply that comes next. Its text and calls are the history's, which a hook or a cut may have changed. */
  itemsOf({ text, calls, own }: ReplyMessage): JsonObject[] {
    const format = this.#format;
    const verbatim = own?.verbatim;
    const holds = verbatim !== undefined && verbatim.prefix === this.#prefixBefore(verbatim);
    this.lostReasoning = verbatim?.hasReasoning === true && !holds;

    const originals = (holds ? verbatim.items : []).map((item) => ({ item, block: format.read(item) }));
    const said = originals.reduce(
      (sofar, { block }) => (block.kind === "text" ? sofar + block.text : sofar),
      "",
    );
    const sameText = said === text || unspaced(said) === unspaced(text);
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
          items.push(standsFor(block, call) ? item : format.call(call, item));
      } else items.push(item);
    }
    if (unwrittenText) items.push(format.text(unwrittenText));
    for (const call of unwrittenCalls) items.push(format.call(withId(call)));
    // Reasoning with nothing after it is refused.
    while (originals.some(({ item, block }) => item === items.at(-1) && block.kind === "reasoning"))
      items.pop();
    return items;
  }

  #prefixBefore(reply: VerbatimReply): string {
    const stretch = this.#takeStretch();
    return (this.#hash = keptHash(reply, stretch, () => hashOf(stretch)));
  }

  #takeStretch(): Stretch {
    const entries = this.entries.slice(this.#hashed);
    this.#hashed += entries.length;
    return [this.#hash ?? shortHash(JSON.stringify(this.#preamble)), entries];
  }
}

function hashOf([start, entries]: Stretch): string {
  return entries.reduce((hash, entry) => shortHash(hash + JSON.stringify(entry)), start);
}

function standsFor(block: SentBlock & { kind: "call" }, { id, name, input }: RequestCall): boolean {
  if (block.id !== id || block.name !== name) return false;
  return block.text === JSON.stringify(input) || sortedJson(parseJson(block.text)) === sortedJson(input);
}
