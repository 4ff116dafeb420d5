import { toFailure } from "../../agent/failure.ts";
import type { Catalog } from "../../mcp/catalog.ts";
import type { ServerConnection, ConnectionState } from "../../mcp/connection.ts";
import type { Grant } from "../../mcp/sign-in.ts";
import type { Collection } from "../../storage/collection.ts";
import { CALLBACK_URL } from "./sign-in-callback.ts";
import { TrafficLog } from "./traffic-log.ts";
import type { ServerView, StoredServer } from "./view.ts";

export interface LiveServerOptions {
  grants: Collection<Grant>;
  recordCatalog(id: string, catalog: Catalog): Promise<void>;
  onChange(): void;
  onTraffic(): void;
}

/** How long a turn waits for a server: the first time, and when only checking for changes. */
const FIRST_WAIT_MS = 10_000;
const LATER_WAIT_MS = 2000;
const FRESH_FOR_MS = 2000;

/** A token belongs to an address and a client, so changing either leaves it behind. */
function grantKeyOf({ id, url, oauthClient }: StoredServer): string {
  return `${id} ${url} ${oauthClient?.id ?? ""}`;
}

/** A stored server, with its connection in this tab. */
export class LiveServer {
  readonly stored: StoredServer;
  readonly log: TrafficLog;
  connection: ServerConnection | undefined;
  state: ConnectionState = {};
  isSignedIn = false;
  review: Pick<ServerView, "findings" | "reviewFailure"> = {};
  readonly #options: LiveServerOptions;
  #check: Promise<unknown> = Promise.resolve();
  #reviews: Promise<void> = Promise.resolve();
  #checkedAt = Infinity;
  #isClosed = false;

  constructor(stored: StoredServer, options: LiveServerOptions, log = new TrafficLog()) {
    this.stored = stored;
    this.log = log;
    this.#options = options;
    if (stored.enabled) this.#beginCheck(FIRST_WAIT_MS);
  }

  /** Refreshes the server's lists, and resolves when that is done or after a short wait. */
  async settled(): Promise<void> {
    if (Date.now() - this.#checkedAt > FRESH_FOR_MS && !this.state.signInUrl) this.#beginCheck(LATER_WAIT_MS);
    await this.#check;
  }

  close(): void {
    this.#isClosed = true;
    void this.connection?.close();
  }

  #beginCheck(patienceMs: number): void {
    this.#checkedAt = Infinity;
    const refreshed = this.#refresh()
      .catch((thrown: unknown) => this.#setState({ failure: toFailure(thrown) }))
      .finally(() => (this.#checkedAt = Date.now()));
    this.#check = Promise.race([refreshed, new Promise((resolve) => setTimeout(resolve, patienceMs))]);
  }

  async #refresh(): Promise<void> {
    const { ServerConnection } = await import("./sdk.ts");
    if (this.#isClosed) return;
    const { grants, onTraffic } = this.#options;
    const key = grantKeyOf(this.stored);
    this.connection ??= new ServerConnection(this.stored, {
      canElicit: true,
      showsDefaults: true,
      signIn: {
        redirectUrl: CALLBACK_URL,
        load: async () => {
          const grant = await grants.get(key);
          this.isSignedIn = grant?.tokens !== undefined;
          return grant;
        },
        save: async (grant) => (this.#isClosed ? undefined : grants.put(key, grant)),
      },
      onChange: (state) => this.#setState(state),
      onTraffic: (traffic, requestId) => {
        this.log.add(traffic, requestId);
        onTraffic();
      },
    });
    await this.connection.refresh();
  }

  #setState(state: ConnectionState): void {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.state = state;
    const { catalog } = state;
    if (catalog) this.#reviews = this.#reviews.then(() => this.#review(catalog));
    else this.review = {};
    this.#options.onChange();
  }

  /** Notes what has changed in a catalog and audits its tools, unless a later one has taken its place. */
  async #review(catalog: Catalog): Promise<void> {
    const isCurrent = () => !this.#isClosed && catalog === this.state.catalog;
    if (!isCurrent()) return;
    const review = await Promise.all([
      import("../../analysis/audit/index.ts"),
      import("./sdk.ts"),
      this.#options.recordCatalog(this.stored.id, catalog),
    ])
      .then(([{ auditTools }, sdk]) => ({ findings: auditTools(catalog.tools.map(sdk.definitionOfListed)) }))
      .catch((thrown: unknown) => ({ reviewFailure: toFailure(thrown) }));
    if (!isCurrent()) return;
    this.review = review;
    this.#options.onChange();
  }
}
