import { objectOf } from "../../agent/fields.ts";
import { parseJson } from "../../agent/json.ts";
import { MessageBuilder } from "../../formats/capture/message-builder.ts";
import type { Thread } from "../../formats/capture/thread.ts";
import { type PlacedRequest, ThreadFolder } from "../../formats/capture/threads.ts";
import { type RecordedExchange, RecordingReader } from "../../formats/recording/recording-reader.ts";
import {
  countsTokens,
  createCaptureReader,
  hasWholeReply,
  pathOf,
  trafficOf,
} from "../../formats/recording/to-capture.ts";
import { ArrivingReply } from "./arriving-reply.ts";
import type { WatchedRequest, WatchView } from "./view.ts";
import { WatchedConversation } from "./watched-conversation.ts";

const LISTED_REQUESTS = 200;

interface OpenTurn {
  placed: PlacedRequest;
  conversation: WatchedConversation;
  reply?: ArrivingReply;
}

/**
 * Folds a recording into conversations a line at a time. What a line adds never changes afterwards, so
 * a reload, or another tab that takes over, arrives at the same messages with the same ids.
 */
export class LiveRecording {
  readonly #changed = new Set<WatchedConversation>();
  readonly #reader = new RecordingReader();
  readonly #captureOf = createCaptureReader(this.#reader);
  readonly #folder = new ThreadFolder();
  readonly #conversations = new Map<Thread, WatchedConversation>();
  readonly #requests: WatchedRequest[] = [];
  readonly #open = new Map<RecordedExchange, OpenTurn | undefined>();
  #newestId: string | undefined;

  /** Names the recording, once it has a request. */
  get id(): string | undefined {
    return this.#reader.exchanges.keys().next().value;
  }

  conversation(id: string): WatchedConversation | undefined {
    return [...this.#conversations.values()].find((conversation) => conversation.id === id);
  }

  /** The conversations that have changed since it was last asked. */
  takeChanged(): WatchedConversation[] {
    const changed = [...this.#changed];
    this.#changed.clear();
    return changed;
  }

  read(line: string): void {
    const value = parseJson(line);
    const { type } = objectOf(value);
    // What an earlier run of the recorder left open will never end.
    if (type === "start") for (const exchange of this.#open.keys()) this.#end(exchange);
    const exchange = this.#reader.read(value);
    if (!exchange) return;
    if (type === "request") this.#begin(exchange);
    else if (type === "end") this.#end(exchange);
    else this.#rowOf(exchange).status = exchange.response?.status;
  }

  view(): Pick<WatchView, "requestCount" | "requests" | "newestId" | "replies"> {
    const replies: WatchView["replies"] = {};
    for (const [exchange, turn] of this.#open) {
      if (!turn) continue;
      turn.reply ??= new ArrivingReply(exchange, turn.placed, turn.conversation.builder);
      replies[turn.conversation.id] = turn.reply.lane();
    }
    const requests = this.#requests.slice(-LISTED_REQUESTS).reverse();
    return { requestCount: this.#requests.length, requests, newestId: this.#newestId, replies };
  }

  #begin(exchange: RecordedExchange): void {
    // An agent may send its next request as soon as it has the reply, before that connection has ended.
    for (const [earlier, turn] of this.#open) if (turn && hasWholeReply(earlier)) this.#end(earlier);

    const { number, request } = exchange;
    const capture = this.#captureOf(exchange);
    const placed = capture && this.#folder.place(capture);
    const turn = placed && { placed, conversation: this.#conversationOf(placed.thread, exchange) };
    this.#open.set(exchange, turn);
    if (turn) this.#grow(turn.conversation, request.at);
    this.#requests.push({
      number,
      at: request.at,
      method: request.method,
      path: pathOf(exchange),
      kind: placed ? (placed.thread.role ?? "turn") : countsTokens(exchange) ? "token-count" : "unread",
      modelId: placed?.setup.modelId,
      conversationId: turn?.conversation.id,
    });
  }

  #end(exchange: RecordedExchange): void {
    const { request, data, end } = exchange;
    const row = Object.assign(this.#rowOf(exchange), { ms: (end ?? data.at(-1))?.ms ?? 0 });
    const turn = this.#open.get(exchange);
    if (!this.#open.delete(exchange)) return;
    if (end?.brokenBy && !hasWholeReply(exchange)) row.brokenBy = end.brokenBy;
    if (!turn) return;
    const reply = turn.placed.answer(trafficOf(exchange));
    this.#grow(turn.conversation, request.at);
    row.messageId = reply && turn.conversation.builder.idOf(reply);
    // The thread has the response now.
    data.length = 0;
  }

  #conversationOf(thread: Thread, { request }: RecordedExchange): WatchedConversation {
    let conversation = this.#conversations.get(thread);
    if (conversation) return conversation;
    conversation = new WatchedConversation(`recorded-${request.id}`, new MessageBuilder(thread));
    this.#conversations.set(thread, conversation);
    if (!thread.role) this.#newestId = conversation.id;
    return conversation;
  }

  #grow(conversation: WatchedConversation, at: number): void {
    conversation.builder.catchUp(at);
    this.#changed.add(conversation);
  }

  #rowOf({ number }: RecordedExchange): WatchedRequest {
    return this.#requests[number - 1]!;
  }
}
