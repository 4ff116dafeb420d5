import type { Message } from "../../agent/message.ts";
import { fold, foldedText, queryWords, searchedText } from "../../analysis/searched-text.ts";
import type { Conversation } from "../../formats/conversation.ts";
import { loadMessages } from "../../storage/load-conversation.ts";
import type { ConversationStore } from "./conversation-store.ts";
import { MessageTree } from "./message-tree.ts";
import { onShelf, summaryOf } from "./shelf.ts";
import type { ConversationSummary, SearchHit } from "./view.ts";

const EXCERPT_BEFORE = 16;
const EXCERPT_LENGTH = 100;
/** The characters of text that are kept in memory between two keystrokes. */
const MOST_KEPT = 30_000_000;

/** What a search has learnt of a stored conversation. */
interface Reading {
  updatedAt: number;
  /** Words that it lacks. It then lacks every longer word too, so typing on needs no second look. */
  absent: string[];
  /** Absent when there was no room. */
  tree?: MessageTree;
}

/** One query's search. It is asked again at every turn of a run, and then looks only at what has changed. */
interface Standing {
  query: string;
  /** The database's count when it began. A read that has failed since may have left a gap in what is kept. */
  doubtfulReads: number;
  /** As they were when it began. */
  headers: Promise<Conversation[]>;
  /** These are read each time, as another tab saves a change a moment after it has told of it. */
  changedIds: Set<string>;
  /** A header is replaced whenever its conversation changes. */
  matches: WeakMap<Conversation, ConversationSummary | undefined>;
}

/** Searches the conversations. What it reads is kept until the search box is emptied. */
export class ConversationSearch {
  readonly #conversations: ConversationStore;
  readonly #readings = new Map<string, Reading>();
  #kept = 0;
  #standing: Standing | undefined;

  constructor(conversations: ConversationStore) {
    this.#conversations = conversations;
    conversations.onListChange((id) => this.#standing?.changedIds.add(id));
  }

  /** The first `limit` conversations whose title or messages hold every word of the query. */
  async find(query: string, limit: number): Promise<ConversationSummary[]> {
    const { doubtfulReads } = this.#conversations.database;
    if (this.#standing?.query !== query || this.#standing.doubtfulReads !== doubtfulReads)
      this.#standing = {
        query,
        doubtfulReads,
        headers: this.#conversations.headers(),
        changedIds: new Set(),
        matches: new WeakMap(),
      };
    const standing = this.#standing;
    const { matches } = standing;
    const found: ConversationSummary[] = [];
    for (const header of await this.#listed(standing)) {
      if (found.length >= limit) break;
      if (!matches.has(header)) matches.set(header, await this.#match(header, queryWords(query)));
      const match = matches.get(header);
      if (match) found.push(match);
    }
    return found;
  }

  forget(): void {
    this.#standing = undefined;
    this.#readings.clear();
    this.#kept = 0;
  }

  async #listed({ headers, changedIds }: Standing): Promise<Conversation[]> {
    const unchanged = (await headers).filter(({ id }) => !changedIds.has(id));
    const changed = await Promise.all([...changedIds].map((id) => this.#conversations.header(id)));
    return onShelf([...changed.flatMap((header) => header ?? []), ...unchanged], "list");
  }

  async #match(header: Conversation, words: string[]): Promise<ConversationSummary | undefined> {
    const missing = words.filter((word) => !fold(header.title).includes(word));
    if (missing.length === 0) return summaryOf(header);
    const hit = await this.#hitIn(header, missing, words);
    return hit && { ...summaryOf(header), hit };
  }

  /** `needed` are those of the words that the title does not hold. */
  async #hitIn({ id, updatedAt, leafId }: Conversation, needed: string[], words: string[]) {
    const loaded = this.#conversations.peek(id)?.tree;
    const known = this.#readings.get(id);
    const reading = !loaded && known?.updatedAt === updatedAt ? known : { updatedAt, absent: [] };
    if (reading.absent.some((absent) => needed.some((word) => word.includes(absent)))) return undefined;
    const tree = loaded ?? reading.tree ?? (await this.#read(id, reading));

    const messages = tree.all();
    const absent = needed.filter((word) => !messages.some((message) => foldedText(message).includes(word)));
    reading.absent.push(...absent);
    return absent.length > 0 ? undefined : bestHit([...tree.branchTo(leafId), ...messages], needed, words);
  }

  async #read(id: string, reading: Reading): Promise<MessageTree> {
    const messages = await this.#conversations.database.read((db) => loadMessages(db, id));
    const tree = new MessageTree((messages ?? []).map(textOnly));
    if (!messages) return tree;
    const size = tree.all().reduce((sum, message) => sum + foldedText(message).length, 0);
    if (this.#kept + size <= MOST_KEPT) {
      this.#kept += size;
      reading.tree = tree;
    }
    this.#readings.set(id, reading);
    return tree;
  }
}

/** Images and raw replies would only take up room. */
function textOnly(message: Message): Message {
  const { id, parentId, role, createdAt } = message;
  return { id, parentId, role, createdAt, content: [{ type: "text", text: searchedText(message) }] };
}

/** The first message with the words as they were typed, or else with all of them, or else with the first. */
function bestHit(messages: Message[], needed: string[], words: string[]): SearchHit | undefined {
  for (const sought of [[words.join(" ")], needed, needed.slice(0, 1)]) {
    const message = messages.find((it) => sought.every((word) => foldedText(it).includes(word)));
    if (message) return { messageId: message.id, excerpt: excerptOf(message, sought[0]!), words: sought };
  }
  return undefined;
}

function excerptOf(message: Message, word: string): string {
  const [text, folded] = [searchedText(message), foldedText(message)];
  const start = Math.max(0, folded.indexOf(word) - EXCERPT_BEFORE);
  // Offsets carry over to the original only where folding kept the length.
  const excerpt = (folded.length === text.length ? text : folded).slice(start, start + EXCERPT_LENGTH);
  return `${start > 0 ? "…" : ""}${excerpt.replace(/\s+/g, " ")}`;
}
