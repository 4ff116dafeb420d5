import type {
  JSONRPCMessage,
  JSONRPCRequest,
  RequestId,
  Transport,
  TransportSendOptions,
} from "@modelcontextprotocol/client";
import { FailureError } from "../agent/failure.ts";
import type { RpcTraffic } from "../agent/tool.ts";
import type { RpcCall } from "./call.ts";
import { mendResult, type ListFlaw } from "./mend-result.ts";
import { streamCut } from "./network-failure.ts";

/** The key of the `RpcCall` in a request's params. A symbol survives the SDK's copying, but is not sent. */
export const CALL = Symbol("call");

interface Unanswered {
  message: JSONRPCRequest;
  call?: RpcCall;
  stream: AbortController;
  settle(error?: Error): void;
}

/** Wraps the SDK's transport to record traffic, mend results, and fail requests whose stream broke. */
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
  readonly #inner: Transport;
  readonly #server: string;
  readonly #onTraffic: ((traffic: RpcTraffic) => void) | undefined;
  readonly #unanswered = new Map<unknown, Unanswered>();

  constructor(inner: Transport, server: string, onTraffic?: (traffic: RpcTraffic) => void) {
    this.#inner = inner;
    this.#server = server;
    this.#onTraffic = onTraffic;
    inner.onclose = () => this.onclose?.();
    inner.onerror = (error) => this.onerror?.(error);
    inner.onmessage = (message) => this.onmessage?.(this.#receive(message));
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
    for (const request of this.#unanswered.values())
      request.settle(new FailureError(streamCut(this.#server)));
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
        settle(new FailureError(streamCut(this.#server)));
      };
      this.#inner
        .send(message, { ...options, requestSignal: stream.signal, onRequestStreamEnd })
        .catch(settle);
    });
  }

  #receive(message: JSONRPCMessage): JSONRPCMessage {
    if ("method" in message) {
      const reported = this.#unanswered.get(message.params?.progressToken as RequestId | undefined);
      this.#record("received", message, "id" in message ? this.latestCall : reported?.call);
      return message;
    }
    const request = this.#unanswered.get(message.id);
    this.#record("received", message, request?.call);
    request?.settle();
    if (!request || !("result" in message)) return message;
    this.isInitialized ||= request.message.method === "initialize";
    return {
      ...message,
      result: mendResult(request.message, message.result, (flaw) => this.flaws.push(flaw)),
    };
  }

  #record(direction: RpcTraffic["direction"], message: JSONRPCMessage, call: RpcCall | undefined): void {
    const traffic = { server: this.#server, direction, message };
    this.#onTraffic?.(traffic);
    if (!call || (call.signal.aborted && direction === "received")) return;
    this.latestCall = call;
    call.options.onTraffic?.(traffic);
  }
}
