import { modelView } from "../../agent/compaction.ts";
import { FailureError } from "../../agent/failure.ts";
import type { Message } from "../../agent/message.ts";
import type { EncodedRequest } from "../../agent/protocol.ts";
import { say } from "../../agent/say.ts";
import { defaultSettings } from "../../agent/settings.ts";
import type { Succession } from "../../analysis/findings/run/broken-prefix.ts";
import { historyChange, type PromptChange } from "../../analysis/findings/run/prompt-change.ts";
import { isForeign, turnAt, type TurnRecord } from "../../analysis/turn-record.ts";
import { readRequestText } from "../../apis/index.ts";
import { knownFormat } from "../../protocols/catalogue.ts";
import { protocolFor } from "../../protocols/index.ts";
import type { Exchange, Piece } from "../../wire/exchange.ts";
import { HistoryDiff } from "../../wire/history-diff.ts";
import { joinPieces } from "../../wire/pieces.ts";
import { imageSharer } from "../../wire/shared-images.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";

/** Enough for an error's text. */
const RESPONSE_START = 2000;
const MANY_TURNS = 50;

const readers = new WeakMap<LoadedConversation, TurnReader>();

/** Joins a conversation's messages, setups and wire record into what is known about each turn. */
export class TurnReader {
  readonly conversation: LoadedConversation;
  /** Prompts after the chat template, by `bodyId`. They are the server's of today, so they are not stored. */
  readonly templated = new Map<string, string>();
  readonly #attempts = new Map<string, Promise<Exchange[]>>();
  readonly #pieces = new Map<string, Piece>();
  #reading: Promise<void> | undefined;
  readonly #lookup = (id: string) => this.#pieces.get(id) ?? this.conversation.wire.recordedPiece(id);
  readonly #histories = new HistoryDiff(this.#lookup);

  private constructor(conversation: LoadedConversation) {
    this.conversation = conversation;
  }

  /** Each conversation has one, so that what it has read serves every feature. */
  static of(conversation: LoadedConversation): TurnReader {
    const reader = readers.get(conversation) ?? new TurnReader(conversation);
    readers.set(conversation, reader);
    return reader;
  }

  /** The open branch if the turn is on it, or else the latest through it. A live turn lies just past the end. */
  locate(messageId: string): { branch: Message[]; index: number } {
    const { conversation } = this;
    const live = conversation.openLane?.turn?.messageId === messageId;
    const branch = live ? conversation.branch() : conversation.branchThrough(messageId);
    return { branch, index: live ? branch.length : branch.findIndex(({ id }) => id === messageId) };
  }

  /** A turn's exchanges with only the start of each response, which may run to megabytes. */
  async attempts(messageId: string): Promise<Exchange[]> {
    const known = this.#attempts.get(messageId);
    if (known) return known;
    // Another tab saves its exchanges a moment after it has told of their turn.
    const settled = this.conversation.tree.get(messageId) && !this.conversation.run?.elsewhere;
    const reading = this.conversation.wire.exchanges(messageId).then((exchanges) => exchanges.map(shortened));
    if (settled) this.#attempts.set(messageId, reading);
    return reading;
  }

  /** Before asking for the attempts of many turns, which one by one would each cost a transaction. */
  async readAhead(messageIds: string[]): Promise<void> {
    const unread = messageIds.filter((id) => !this.#attempts.has(id));
    if (unread.length < MANY_TURNS) return;
    // The last turn's may not have been saved yet.
    const attempts = new Map(unread.slice(0, -1).map((id): [string, Exchange[]] => [id, []]));
    for (const exchange of await this.conversation.wire.shortExchanges(shortened))
      attempts.get(exchange.messageId)?.push(exchange);
    for (const [id, exchanges] of attempts) this.#attempts.set(id, Promise.resolve(exchanges));
  }

  async exchange(messageId: string, exchangeId?: string): Promise<Exchange | undefined> {
    return attemptOf(await this.attempts(messageId), exchangeId);
  }

  async requireExchange(messageId: string, exchangeId?: string): Promise<Exchange> {
    return recorded(await this.exchange(messageId, exchangeId));
  }

  /** With all of its response, as far as that has come. */
  async wholeExchange(messageId: string, exchangeId?: string): Promise<Exchange> {
    return recorded(attemptOf(await this.conversation.wire.exchanges(messageId), exchangeId));
  }

  body({ bodyId }: Exchange): Promise<string> {
    return this.#withPieces(() => joinPieces(bodyId, this.#lookup));
  }

  /** Without the wire record, and so at once. */
  stored(messageId: string): TurnRecord {
    const { branch, index } = this.locate(this.conversation.message(messageId).id);
    return turnAt(branch, index, this.conversation.setups);
  }

  async record(messageId: string): Promise<TurnRecord> {
    return this.withRequest(this.stored(messageId));
  }

  /** A damaged request is reported where it is shown, and does not hide what the messages tell. */
  async withRequest(stored: TurnRecord): Promise<TurnRecord> {
    const exchange = await this.exchange(stored.message.id);
    if (!exchange) return stored;
    // No finding looks into an image, and one is megabytes to parse.
    const withoutImage = imageSharer(() => stored.history);
    const lookup = (id: string) => {
      const piece = this.#lookup(id);
      return piece && withoutImage(piece);
    };
    const body = await this.#withPieces(() => joinPieces(exchange.bodyId, lookup)).catch(() => "");
    return { ...stored, sent: readRequestText(body), templated: this.templated.get(exchange.bodyId) };
  }

  /** A reply, and the one before it on its branch. */
  succession(before: Message | undefined, after: Message): Succession | undefined {
    const { setups } = this.conversation;
    return before && { before, after, setups, historyChange: () => this.#historyChange(before, after) };
  }

  async #historyChange(before: Message, after: Message): Promise<PromptChange | undefined> {
    const exchange = await this.exchange(after.id);
    const earlier = exchange && ((await this.exchange(before.id)) ?? (await this.#sentBefore(after)));
    if (!exchange || !earlier) return undefined;
    const compare = () => historyChange(this.#histories, earlier.bodyId, exchange.bodyId);
    // A damaged request is reported where it is shown.
    return this.#withPieces(compare).catch(() => undefined);
  }

  /** When another agent edits its history, a branch begins, and the request before lies on the old one. */
  async #sentBefore(reply: Message): Promise<Exchange | undefined> {
    if (!isForeign(reply)) return undefined;
    const { tree } = this.conversation;
    const own = new Set(tree.branchTo(reply.id));
    const all = tree.all();
    const other = all.slice(0, all.indexOf(reply)).findLast((it) => it.turn && !own.has(it));
    return other && this.exchange(other.id);
  }

  /** Pieces never change, so the stored ones are read only when `work` throws for want of one. */
  async #withPieces<Result>(work: () => Result): Promise<Result> {
    try {
      return work();
    } catch {
      // A page of turns asks all at once, and one reading serves them all.
      await (this.#reading ??= this.#readPieces().finally(() => (this.#reading = undefined)));
      return work();
    }
  }

  async #readPieces(): Promise<void> {
    for (const [id, piece] of await this.conversation.wire.pieces()) this.#pieces.set(id, piece);
  }
}

function shortened(exchange: Exchange): Exchange {
  // Cloned, because a slice of a string keeps the whole string in memory.
  const response = structuredClone(exchange.response.slice(0, RESPONSE_START));
  return { ...exchange, response, arrivals: [] };
}

export function attemptOf(attempts: Exchange[], exchangeId?: string): Exchange | undefined {
  return attempts.find(({ id }) => id === exchangeId) ?? attempts.at(-1);
}

function recorded(exchange: Exchange | undefined): Exchange {
  if (exchange) return exchange;
  throw new FailureError({
    code: "not-recorded",
    message: say`No request was recorded for this turn.`,
    remedy: say`Run the turn again to record one.`,
  });
}

/** The request that we would make for a turn, to stand in for one that a capture lacks. */
export function renderRequest({ history, message: { turn }, setup }: TurnRecord): EncodedRequest {
  const settings = setup?.settings ?? defaultSettings();
  return protocolFor(knownFormat(turn ?? settings)).encode(modelView(history, turn?.compaction), {
    ...settings,
    tools: setup?.tools ?? [],
    serverInstructions: setup?.serverInstructions,
    model: turn?.model ?? { id: "", source: "" },
  });
}
