import {
  Client,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type ElicitRequest,
  type FetchLike,
  type RequestOptions,
} from "@modelcontextprotocol/client";
import { LONGEST_TIMER_MS } from "../agent/longest-timer.ts";
import { RpcCall, type CallOptions, type ElicitationAnswer } from "./call.ts";
import { CLIENT_INFO } from "./client-info.ts";
import { MAX_PAGES } from "./limits.ts";
import { screenedFetch } from "./screened-fetch.ts";
import type { ServerConfig } from "./server-config.ts";
import type { SignIn } from "./sign-in.ts";
import { claimStreamSlot } from "./stream-slots.ts";
import { CALL, TappedTransport, type TrafficListener } from "./tapped-transport.ts";

/** `negotiated` probes for stateless MCP, `handshake` starts with `initialize`, and `sse` is the old transport. */
export type SessionKind = "negotiated" | "handshake" | "sse";

export interface SessionOptions {
  server: ServerConfig;
  fetch: FetchLike;
  signIn: SignIn | undefined;
  canElicit: boolean;
  showsDefaults?: boolean;
  onTraffic?: TrafficListener;
  onListChanged(): void;
  /** The server's notification stream has ended, as it does in a restart. */
  onLost(session: Session): void;
}

/** Makes one request. Spread `callTag` into its params, so that its traffic is credited to its `RpcCall`. */
export type SendRequest<Result> = (
  client: Client,
  callTag: object,
  options: RequestOptions,
) => Promise<Result>;

const LISTS = ["tools", "prompts", "resources"] as const;
const TERMINATE_TIMEOUT_MS = 1000;
const LISTEN_TIMEOUT_MS = 5000;
/** One try at resuming a broken stream by its last event id. This does not run the request again. */
const RESUME_ONCE = {
  initialReconnectionDelay: 500,
  maxReconnectionDelay: 500,
  reconnectionDelayGrowFactor: 1,
  maxRetries: 1,
};

/** One SDK client on one transport. A `ServerConnection` replaces it when the server forgets it. */
export class Session {
  readonly client: Client;
  readonly transport: TappedTransport;
  readonly kind: SessionKind;
  /** Whether changes to the lists are announced. If not, they have to be read again before use. */
  hearsListChanges = false;
  readonly #options: SessionOptions;
  readonly #inner: StreamableHTTPClientTransport | SSEClientTransport;
  readonly #calls = new Map<RpcCall, Promise<unknown>>();
  readonly #screenedFetch: FetchLike;
  #slot: Promise<(() => void) | undefined> | undefined;
  #isStreamGivenUp = false;
  #closing: Promise<void> | undefined;

  constructor(kind: SessionKind, options: SessionOptions) {
    this.kind = kind;
    this.#options = options;
    const url = new URL(options.server.url);
    const authProvider = options.signIn?.provider();
    this.#screenedFetch = screenedFetch(options.fetch, options.server.name, {
      onIrregular: (message, requestId) => this.transport.receive(message, requestId),
      onExcess: (error, requestId) => {
        this.transport.fail(error, requestId);
        if (requestId === undefined) this.#giveUpStream();
      },
    });
    const fetch: FetchLike = (input, init) => this.#fetch(input, init);
    this.#inner =
      kind === "sse"
        ? new SSEClientTransport(url, { authProvider, fetch: this.#screenedFetch })
        : new StreamableHTTPClientTransport(url, { authProvider, fetch, reconnectionOptions: RESUME_ONCE });
    this.transport = new TappedTransport(this.#inner, options.server.name, options.onTraffic);
    this.client = new Client(CLIENT_INFO, {
      capabilities: options.canElicit
        ? { elicitation: { form: { applyDefaults: !options.showsDefaults }, url: {} } }
        : {},
      versionNegotiation: { mode: kind === "negotiated" ? "auto" : "legacy" },
      listMaxPages: MAX_PAGES,
      logger: { warn: (text) => this.#noteExclusion(String(text)) },
    });
    for (const list of LISTS)
      this.client.setNotificationHandler(`notifications/${list}/list_changed`, options.onListChanged);
    if (options.canElicit)
      this.client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) =>
        this.#elicit(params, this.transport.latestCall, mcpReq.signal),
      );
    // Every other error here also reaches the request that it concerns.
    this.client.onerror = (error) => {
      if (!(error instanceof SseError)) return;
      this.transport.cutAll();
      this.#reportLost();
    };
  }

  async open(timeoutMs: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const expiry = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new SdkError(SdkErrorCode.RequestTimeout, "No answer")), timeoutMs);
    });
    await Promise.race([this.client.connect(this.transport), expiry]).finally(() => clearTimeout(timer));
    if (this.kind === "sse") this.hearsListChanges = true;
    if (this.client.getProtocolEra() === "modern") await this.#listen();
  }

  async request<Result>(send: SendRequest<Result>, options: CallOptions): Promise<Result> {
    const call = new RpcCall(this.#options.server, options);
    const { signal } = call;
    const onprogress = call.progress.bind(call);
    const answer = send(this.client, { [CALL]: call }, { signal, onprogress, timeout: LONGEST_TIMER_MS });
    this.#calls.set(call, answer);
    try {
      return await answer;
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      this.#calls.delete(call);
      call.end();
    }
  }

  /** Whether the error says that the server has forgotten this session, and so did not run the request. */
  isExpired(error: unknown): boolean {
    return this.transport.sessionId !== undefined && isSessionError(error);
  }

  lacksSessionId(error: unknown): boolean {
    const inBrowser = "location" in globalThis;
    return inBrowser && this.transport.isInitialized && !this.transport.sessionId && isSessionError(error);
  }

  /** Closes once the calls under way have ended. */
  async retire(): Promise<void> {
    void this.#slot?.then((release) => release?.());
    this.#slot = Promise.resolve(undefined);
    await Promise.allSettled(this.#calls.values());
    await this.close();
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    const inner = this.#inner;
    const timer = setTimeout(() => void inner.close(), TERMINATE_TIMEOUT_MS);
    // A failure is ignored: many servers and most CORS settings refuse this DELETE.
    if ("terminateSession" in inner) await inner.terminateSession().catch(() => {});
    clearTimeout(timer);
    await this.transport.close();
    (await this.#slot)?.();
  }

  async #elicit(
    params: ElicitRequest["params"],
    asker: RpcCall | undefined,
    withdrawn: AbortSignal,
  ): Promise<ElicitationAnswer> {
    const call = asker && this.#calls.has(asker) ? asker : [...this.#calls.keys()].at(-1);
    if (!call?.options.elicit) return { action: "decline" };
    const question = { server: this.#options.server.name, message: params.message };
    const resumes = [...this.#calls.keys()].map((waiting) => waiting.pause());
    try {
      return await call.options.elicit(
        params.mode === "url"
          ? { ...question, mode: "url", url: params.url }
          : { ...question, mode: "form", schema: params.requestedSchema },
        AbortSignal.any([withdrawn, call.signal]),
      );
    } finally {
      for (const resume of resumes) resume();
    }
  }

  async #listen(): Promise<void> {
    const offered = this.client.getServerCapabilities();
    const lists = LISTS.filter((list) => offered?.[list]?.listChanged);
    if (lists.length === 0 || !(await this.#claimSlot())) return;
    const filter = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
    const subscription = await this.client
      .listen(filter, { timeout: LISTEN_TIMEOUT_MS })
      .catch(() => undefined);
    this.hearsListChanges = subscription !== undefined;
    void subscription?.closed.then(() => this.#reportLost());
  }

  /** Opens a handshake session's notification stream only if a slot is free, and notices a failed reopening. */
  async #fetch(input: string | URL, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    if (init.method !== "GET" || headers.get("accept") !== "text/event-stream")
      return this.#screenedFetch(input, init);
    // To the SDK, a 405 means that the server has no such stream.
    if (this.#isStreamGivenUp || (!headers.has("last-event-id") && !(await this.#claimSlot())))
      return new Response(null, { status: 405 });
    let response: Response | undefined;
    try {
      return (response = await this.#screenedFetch(input, init));
    } finally {
      if (response?.ok) this.hearsListChanges ||= !headers.has("last-event-id");
      else if (this.hearsListChanges && response?.status !== 401) this.#reportLost();
    }
  }

  /** A stream that broke a limit would do so again each time that the SDK reopened it. */
  #giveUpStream(): void {
    this.#isStreamGivenUp = true;
    this.hearsListChanges = false;
  }

  async #claimSlot(): Promise<boolean> {
    if (this.#closing) return false;
    this.#slot ??= claimStreamSlot(new URL(this.#options.server.url).origin);
    return (await this.#slot) !== undefined;
  }

  /** The SDK drops a tool with a bad `x-mcp-header`, and says so only to its logger. */
  #noteExclusion(warning: string): void {
    const [, name, problem] = /excluding tool '(.*?)' from tools\/list: (.*)/.exec(warning) ?? [];
    if (name && problem) this.transport.flaws.push({ name, problem });
  }

  #reportLost(): void {
    this.hearsListChanges = false;
    if (!this.#closing) this.#options.onLost(this);
  }
}

/** The specification says 404. Servers copied from the SDK's first examples say 400. */
function isSessionError(error: unknown): boolean {
  if (!(error instanceof SdkHttpError)) return false;
  return error.status === 404 || (error.status === 400 && /session|not initiali[sz]ed/i.test(error.message));
}
