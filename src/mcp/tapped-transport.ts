import {
  SdkHttpError,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  type Transport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client";
import { FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { parseJson, type JsonObject } from "../agent/json.ts";
import type { RpcTraffic } from "../agent/tool.ts";
import type { RpcCall } from "./call.ts";
import { mendAnswer, mendCall } from "./mend-message.ts";
import { mendResult, type ListFlaw } from "./mend-result.ts";
import { streamCut } from "./network-failure.ts";

/** The key of the `RpcCall` in a request's params. A symbol survives the SDK's copying, but is not sent. */
export const CALL = Symbol("call");

/** For an answer, `requestId` names its request, which its own id may fail to do. */
export type TrafficListener = (traffic: RpcTraffic, requestId?: RequestId) => void;

interface Unanswered {
  message: JSONRPCRequest;
  call?: RpcCall;
  stream: AbortController;
  settle(error?: Error): void;
}

/** Wraps the SDK's transport to record traffic, mend messages, and fail requests that will get no answer. */
export class TappedTransport implements Transport {
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];
  onmessage?: Transport["onmessage"];
  /** What `mendResult` took out. Whoever reads the lists empties it. */
  readonly flaws: ListFlaw[] = [];
  /** Whether the server has answered `initialize`. */
  isInitialized = false;
  /** A request from the server does not say which call caused it, so we assume the one that was active last. */
  latestCall: RpcCall | undefined;
  readonly server: string;
  readonly #inner: Transport;
  readonly #onTraffic: TrafficListener | undefined;
  readonly #unanswered = new Map<unknown, Unanswered>();
  /** The highest id sent. An answer with one up to it is late or repeated, and no other request's. */
  #latestId = -1;

  constructor(inner: Transport, server: string, onTraffic?: TrafficListener) {
    this.#inner = inner;
    this.server = server;
    this.#onTraffic = onTraffic;
    inner.onclose = () => this.onclose?.();
    inner.onerror = (error) => this.onerror?.(error);
    inner.onmessage = (message) => this.receive(message);
  }

  get sessionId(): string | undefined {
    return this.#inner.sessionId;
  }

  get hasPerRequestStream(): boolean | undefined {
    return this.#inner.hasPerRequestStream;
  }

  setProtocolVersion(version: string): void {
    this.#inner.setProtocolVersion?.(version);
  }

  start(): Promise<void> {
    return this.#inner.start();
  }

  close(): Promise<void> {
    this.cutAll();
    return this.#inner.close();
  }

  /** Fails every request that still waits. */
  cutAll(): void {
    for (const request of this.#unanswered.values()) request.settle(new FailureError(streamCut(this.server)));
  }

  /** Fails a request and stops reading its response. Without an id, it is all that wait. */
  fail(error: FailureError, requestId?: RequestId): void {
    for (const [id, request] of this.#unanswered) {
      if (requestId !== undefined && id !== requestId) continue;
      request.settle(error);
      request.stream.abort();
    }
  }

  /** Takes a message as the server wrote it. `requestId` is that of the request in whose response it came. */
  receive(message: JsonObject, requestId?: RequestId): void {
    if (typeof message.method === "string") return this.#receiveCall(message);
    const request = this.#unanswered.get(requestId ?? message.id) ?? this.#onlyCandidate(message);
    this.#record("received", message, request?.call, request?.message.id);
    if (!request) return;
    const answer = mendAnswer(message, request.message.id, this.server);
    if (answer instanceof FailureError) return this.fail(answer, request.message.id);
    request.settle();
    // The SDK has not seen this answer, and would try to resume its stream.
    if (requestId !== undefined) request.stream.abort();
    if (!("result" in answer)) return this.onmessage?.(answer);
    this.isInitialized ||= request.message.method === "initialize";
    const result = mendResult(request.message, answer.result, (flaw) => this.flaws.push(flaw));
    this.onmessage?.({ ...answer, result });
  }

  async send(message: JSONRPCMessage, options: TransportSendOptions = {}): Promise<void> {
    if ("method" in message && "id" in message) return this.#request(message, options);
    const cancelled = "method" in message ? this.#unanswered.get(message.params?.requestId) : undefined;
    this.#record("sent", message, "method" in message ? cancelled?.call : this.latestCall);
    cancelled?.settle();
    // A legacy server leaves a cancelled request's stream open, and a browser allows only six per host.
    await this.#inner.send(message, options).finally(() => cancelled?.stream.abort());
  }

  /** Stays pending until the answer, since a rejected `send` is the one way to fail a single request. */
  #request(marked: JSONRPCRequest, options: TransportSendOptions): Promise<void> {
    const { [CALL]: call, ...params } = (marked.params ?? {}) as { [CALL]?: RpcCall };
    const message = marked.params ? { ...marked, params } : marked;
    this.#record("sent", message, call);
    if (typeof message.id === "number") this.#latestId = message.id;
    return new Promise((resolve, reject) => {
      const stream = new AbortController();
      const settle = (error?: Error) => {
        this.#unanswered.delete(message.id);
        if (error) reject(error);
        else resolve();
      };
      this.#unanswered.set(message.id, { message, call, stream, settle });
      options.requestSignal?.addEventListener("abort", () => {
        settle();
        stream.abort();
      });
      const onRequestStreamEnd = () => {
        options.onRequestStreamEnd?.();
        settle(new FailureError(streamCut(this.server)));
      };
      this.#inner
        .send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd })
        .catch((error: Error) => {
          const refusal = objectOf(error instanceof SdkHttpError && parseJson(String(error.data.text)));
          if (refusal.error) this.#record("received", refusal, call, message.id);
          settle(error);
        });
    });
  }

  #receiveCall(message: JsonObject): void {
    const reported = this.#unanswered.get(objectOf(message.params).progressToken);
    this.#record("received", message, message.id == null ? reported?.call : this.latestCall);
    const mended = mendCall(message);
    if (mended) this.onmessage?.(mended);
  }

  /** The old transport has one stream for all answers, so there a bad id is traced only if one request waits. */
  #onlyCandidate({ id }: JsonObject): Unanswered | undefined {
    const waiting = [...this.#unanswered.values()];
    const named = waiting.find(({ message }) => String(message.id) === id);
    const isLate = typeof id === "number" && id >= 0 && id <= this.#latestId;
    if (named || isLate || this.hasPerRequestStream) return named;
    return waiting.length === 1 ? waiting[0] : undefined;
  }

  #record(
    direction: RpcTraffic["direction"],
    message: JsonObject,
    call: RpcCall | undefined,
    requestId?: RequestId,
  ): void {
    const traffic = { server: this.server, direction, message };
    this.#onTraffic?.(traffic, requestId);
    if (!call || (call.signal.aborted && direction === "received")) return;
    this.latestCall = call;
    call.options.onTraffic?.(traffic);
  }
}
