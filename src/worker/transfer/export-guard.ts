import { mapStrings } from "../../agent/json.ts";
import { Masker } from "../../agent/masker.ts";
import { say } from "../../agent/say.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { type Fingerprint, fingerprintFinder } from "../../formats/secrets/fingerprints.ts";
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
export type Guarded<Value> =
  { value: Value; /** What it lacks. */ omissions?: string[] } | { keys: FoundKey[] };

interface Circumstances {
  secrets: readonly string[];
  /** Of the keys that this browser once held. */
  fingerprints: readonly Fingerprint[];
  /** Whether a read of the database has failed since the export began. */
  hasMissedData(): boolean;
}

/** Everything that leaves the browser passes through one of these. It masks keys, and knows what is missing. */
export class ExportGuard {
  readonly #secrets: Set<string>;
  readonly #formerKeysIn: (text: string) => string[];
  readonly #hasMissedData: () => boolean;
  readonly #choice: KeyChoice;
  readonly #found = new Map<string, FoundKey>();
  readonly #omissions: string[] = [];
  #masker: Masker | undefined;

  readonly #mask: Mask = (text) => {
    this.#masker ??= new Masker([...this.#secrets].map((secret) => [secret]));
    const clean = this.#masker.mask(text);
    return this.#choice === "mask" ? maskKeys(clean) : clean;
  };

  constructor({ secrets, fingerprints, hasMissedData }: Circumstances, choice: KeyChoice) {
    this.#secrets = new Set(secrets);
    this.#formerKeysIn = fingerprintFinder(fingerprints);
    this.#hasMissedData = hasMissedData;
    this.#choice = choice;
  }

  conversation(data: ConversationData): ConversationData {
    this.#recognise(textsOf(data));
    const clean = maskConversation(data, this.#mask);
    this.#search(textsOf(clean));
    return clean;
  }

  /** Masks first, since a format may escape a key past recognition. Only what the format shows is asked about. */
  rendered<Value>({ wire, ...rest }: ConversationData, render: (clean: ConversationData) => Value): Value {
    this.#recognise(textsOfValue(rest));
    return this.value(render({ ...mapStrings(rest, this.#mask), wire }));
  }

  value<Value>(value: Value): Value {
    this.#recognise(textsOfValue(value));
    const clean = mapStrings(value, this.#mask);
    this.#search(textsOfValue(clean));
    return clean;
  }

  omit(sentence: string): void {
    this.#omissions.push(sentence);
  }

  omissions(): string[] {
    const missed = say`The browser's storage could not be read in full when the file was made, so things may be missing from it.`;
    return this.value([...(this.#hasMissedData() ? [missed] : []), ...this.#omissions]);
  }

  release<Value>(value: Value): Guarded<Value> {
    if (this.#found.size > 0) return { keys: [...this.#found.values()] };
    const omissions = this.omissions();
    return { value, ...(omissions.length > 0 && { omissions }) };
  }

  /** A former key that stands whole in these texts is from then on masked like any other, also where it is cut short. */
  #recognise(texts: Iterable<string>): void {
    const known = this.#secrets.size;
    for (const text of texts) for (const key of this.#formerKeysIn(text)) this.#secrets.add(key);
    if (this.#secrets.size > known) this.#masker = undefined;
  }

  #search(texts: Iterable<string>): void {
    if (this.#choice !== "ask") return;
    for (const text of texts) for (const key of keysIn(text)) this.#found.set(key.preview, key);
  }
}
