import { UnauthorizedError, UrlElicitationRequiredError, type FetchLike } from "@modelcontextprotocol/client";
import { FailureError, type Failure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { CallOptions } from "./call.ts";
import { readCatalog, type Catalog } from "./catalog.ts";
import { explainError } from "./explain-error.ts";
import { openSession } from "./open-session.ts";
import { checkServerConfig, type ServerConfig } from "./server-config.ts";
import { createServerFetch } from "./server-fetch.ts";
import type { SendRequest, Session } from "./session.ts";
import { SignIn, type SignInOptions } from "./sign-in.ts";
import type { TrafficListener } from "./tapped-transport.ts";

/** Plain data. With neither a catalog nor a failure, the first attempt is still under way. */
export interface ConnectionState {
  /** Present while the server can be used. */
  catalog?: Catalog;
  /** Set together with `catalog` when the server works, but one request needs more OAuth scopes. */
  failure?: Failure;
  /** The page on which the user can sign in. */
  signInUrl?: string;
}

export interface ConnectionOptions {
  /** Whether calls will come with `elicit`. Servers offer more tools when they can ask. */
  canElicit?: boolean;
  /** Whoever answers starts from the form's defaults, so a field that they leave out stays out. */
  showsDefaults?: boolean;
  signIn?: SignInOptions;
  onChange?(state: ConnectionState): void;
  onTraffic?: TrafficListener;
}

/** Retries are frequent for the first minute, which is about what a bridge takes to download and start. */
const RETRY_DELAYS_MS = [250, 1000, 2000, ...Array<number>(15).fill(4000), 10_000, 20_000, 30_000, 60_000];
/** After a session that lasted this long, retries start again from the shortest delay. */
const STABLE_SESSION_MS = 10_000;
const TEMPORARY_FAILURES = ["mcp-unreachable", "mcp-offline", "mcp-server-error", "mcp-stream-cut"];
/** An expired session shows as `mcp-request-failed` when the server's 404 lacks CORS headers. */
const SESSION_ENDING_FAILURES = ["mcp-unreachable", "mcp-request-failed"];
const MAX_SIGN_INS_WITHOUT_SUCCESS = 3;

/** The lasting link to one server. It opens a new `Session` after an expiry, a restart or a sign-in. */
export class ServerConnection {
  readonly server: ServerConfig;
  state: ConnectionState = {};
  readonly #options: ConnectionOptions;
  readonly #fetch: FetchLike;
  readonly #signIn: SignIn | undefined;
  #session: Session | undefined;
  #opening: Promise<Session> | undefined;
  #catalogRead: Promise<void> = Promise.resolve();
  #isReadQueued = false;
  #retry = { count: 0, openedAt: 0, timer: undefined as ReturnType<typeof setTimeout> | undefined };
  #signInsWithoutSuccess = 0;
  #isClosed = false;

  constructor(server: ServerConfig, options: ConnectionOptions = {}) {
    checkServerConfig(server);
    this.server = server;
    this.#options = options;
    this.#fetch = createServerFetch(server);
    const hasOwnToken = new Headers(server.headers).has("authorization");
    this.#signIn = options.signIn && !hasOwnToken ? new SignIn(server, options.signIn) : undefined;
  }

  /**
   * Connects if need be, and brings the catalog up to date. Never rejects: the outcome is the state.
   * With `reread`, it does not rely on the server's promise to announce changes.
   */
  async refresh({ reread = false } = {}): Promise<ConnectionState> {
    if (!this.#session) await this.#open().catch(() => {});
    else await (this.#session.hearsListChanges && !reread ? this.#catalogRead : this.#rereadCatalog());
    return this.state;
  }

  /** Rejects with a `FailureError`, or with the signal's reason. */
  async request<Result>(send: SendRequest<Result>, options: CallOptions = {}): Promise<Result> {
    for (let isRetry = false; ; isRetry = true) {
      const session = this.#session ?? (await this.#open());
      try {
        const result = await session.request(send, options);
        this.#signInsWithoutSuccess = 0;
        return result;
      } catch (error) {
        options.signal?.throwIfAborted();
        // After an expired session or a demand to visit pages, the request has not run and is safe to repeat.
        if (!isRetry && session.isExpired(error)) this.#drop(session);
        else if (isRetry || !(await this.#visitRequiredPages(error, options)))
          throw new FailureError(await this.#report(error, session));
      }
    }
  }

  awaitsSignIn(callback: URLSearchParams): boolean {
    return this.#signIn?.awaits(callback) ?? false;
  }

  /** Takes the query that the authorization server redirected to. */
  async finishSignIn(callback: URLSearchParams): Promise<void> {
    try {
      await this.#signIn?.finish(callback, this.#fetch);
    } catch (error) {
      const failure = await explainError(error, this.server, this.#signIn);
      return this.#setState({ catalog: this.state.catalog, failure });
    }
    this.#signInsWithoutSuccess++;
    this.#setState({ catalog: this.state.catalog });
    await this.refresh();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#retry.timer);
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  #open(): Promise<Session> {
    if (this.#isClosed) return Promise.reject(this.#closedError());
    return (this.#opening ??= this.#establish().finally(() => (this.#opening = undefined)));
  }

  async #establish(): Promise<Session> {
    clearTimeout(this.#retry.timer);
    let session: Session | undefined;
    let hasChanged = false;
    try {
      session = await openSession({
        server: this.server,
        fetch: this.#fetch,
        signIn: this.#signIn,
        canElicit: this.#options.canElicit ?? false,
        showsDefaults: this.#options.showsDefaults,
        onTraffic: this.#options.onTraffic,
        onListChanged: () => void (this.#session ? this.#rereadCatalog() : (hasChanged = true)),
        onLost: (lost) => this.#drop(lost),
      });
      const catalog = await readCatalog(session);
      if (this.#isClosed) throw this.#closedError();
      this.#session = session;
      this.#retry.openedAt = Date.now();
      this.#setState({ catalog });
      if (hasChanged) await this.#rereadCatalog();
      return session;
    } catch (error) {
      await session?.close();
      throw new FailureError(await this.#report(error));
    }
  }

  /** At most one read waits behind the current one, however many change notifications arrive. */
  #rereadCatalog(): Promise<void> {
    if (this.#isReadQueued) return this.#catalogRead;
    this.#isReadQueued = true;
    return (this.#catalogRead = this.#catalogRead.then(async () => {
      this.#isReadQueued = false;
      const session = this.#session;
      if (!session) return;
      try {
        const catalog = await readCatalog(session);
        if (session === this.#session) this.#setState({ ...this.state, catalog });
      } catch {
        // A new session either works or fails with the real cause.
        this.#drop(session);
        this.#catalogRead = Promise.resolve();
        await this.#open().catch(() => {});
      }
    }));
  }

  #drop(session: Session): void {
    if (session !== this.#session) return;
    this.#session = undefined;
    void session.retire();
    if (Date.now() - this.#retry.openedAt > STABLE_SESSION_MS) this.#retry.count = 0;
    this.#retryLater();
  }

  #retryLater(): void {
    clearTimeout(this.#retry.timer);
    const delay = RETRY_DELAYS_MS[this.#retry.count++];
    if (delay !== undefined && !this.#isClosed)
      this.#retry.timer = setTimeout(() => void this.refresh(), delay);
  }

  /** Explains an error, and shows it in the state when it concerns more than the one request. */
  async #report(error: unknown, session?: Session): Promise<Failure> {
    const canSignIn =
      error instanceof UnauthorizedError && this.#signInsWithoutSuccess < MAX_SIGN_INS_WITHOUT_SUCCESS;
    const signInUrl = canSignIn ? this.#signIn?.authorizationUrl : undefined;
    const failure = signInUrl
      ? this.#signInNeeded(signInUrl)
      : await explainError(error, this.server, this.#signIn);
    if (signInUrl) this.#setState({ catalog: session && this.state.catalog, failure, signInUrl });
    else if (!session) {
      this.#setState({ failure });
      if (TEMPORARY_FAILURES.includes(failure.code)) this.#retryLater();
    } else if (SESSION_ENDING_FAILURES.includes(failure.code)) this.#drop(session);
    return failure;
  }

  /** Revision 2025-11-25 lets a server refuse a request until the user has visited some pages. */
  async #visitRequiredPages(error: unknown, { elicit, signal }: CallOptions): Promise<boolean> {
    if (!(error instanceof UrlElicitationRequiredError) || !elicit) return false;
    for (const { message, url } of error.elicitations) {
      const question = { server: this.server.name, mode: "url", message, url } as const;
      if ((await elicit(question, signal ?? new AbortController().signal)).action !== "accept") return false;
    }
    return true;
  }

  #setState(state: ConnectionState): void {
    this.state = state;
    if (!this.#isClosed) this.#options.onChange?.(state);
  }

  #signInNeeded(signInUrl: string): Failure {
    return {
      code: "mcp-sign-in-needed",
      message: say`The MCP server ${this.server.name} asks you to sign in at ${new URL(signInUrl).host}.`,
      remedy: say`Sign in from the server's entry under Tools.`,
    };
  }

  #closedError(): FailureError {
    return new FailureError({
      code: "mcp-closed",
      message: say`The connection to the MCP server ${this.server.name} has been closed.`,
      remedy: say`Connect to the server again.`,
    });
  }
}
