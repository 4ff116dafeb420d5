import { mapStrings } from "../../agent/json.ts";
import { Masker } from "../../agent/masker.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { type FoundKey, keysIn, maskKeys } from "../../formats/secrets/key-shapes.ts";
import {
  type Mask,
  maskConversation,
  textsOf,
  textsOfValue,
} from "../../formats/secrets/mask-conversation.ts";

/** What to do with text that only looks like a key. Stored credentials are masked in every case. */
export type KeyChoice = "ask" | "mask" | "keep";

/** Either the export, or with `ask` the key-shaped text that the user has to decide on first. */
export type Guarded<Value> = { value: Value } | { keys: FoundKey[] };

/** Everything that leaves the browser passes through one of these. */
export class ExportGuard {
  readonly #mask: Mask;
  readonly #asks: boolean;
  readonly #found = new Map<string, FoundKey>();

  constructor(storedSecrets: readonly string[], choice: KeyChoice) {
    const maskStored = new Masker(storedSecrets.map((secret) => [secret])).mask;
    this.#mask = choice === "mask" ? (text) => maskKeys(maskStored(text)) : maskStored;
    this.#asks = choice === "ask";
  }

  conversation(data: ConversationData): ConversationData {
    const clean = maskConversation(data, this.#mask);
    this.#search(textsOf(clean));
    return clean;
  }

  /** Masks first, since a format may escape a key past recognition. Only what the format shows is asked about. */
  rendered<Value>({ wire, ...rest }: ConversationData, render: (clean: ConversationData) => Value): Value {
    return this.value(render({ ...mapStrings(rest, this.#mask), wire }));
  }

  value<Value>(value: Value): Value {
    const clean = mapStrings(value, this.#mask);
    this.#search(textsOfValue(clean));
    return clean;
  }

  release<Value>(value: Value): Guarded<Value> {
    return this.#found.size > 0 ? { keys: [...this.#found.values()] } : { value };
  }

  #search(texts: Iterable<string>): void {
    if (!this.#asks) return;
    for (const text of texts) for (const key of keysIn(text)) this.#found.set(key.preview, key);
  }
}
