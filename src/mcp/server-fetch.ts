import type { FetchLike } from "@modelcontextprotocol/client";
import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { FailedRequest } from "../net/diagnose.ts";
import type { ServerConfig } from "./server-config.ts";

/** A rejected `fetch` that remembers its request. The SDK's fallbacks need it to stay a `TypeError`. */
export class FetchFailed extends TypeError {
  readonly request: FailedRequest;

  constructor(request: FailedRequest) {
    super("The request did not get through.", { cause: request.error });
    this.request = request;
  }
}

const PROBE_TIMEOUT_MS = 5000;
/** How long a refresh's response is reused: long enough for its tokens to be saved. */
const REFRESH_SHARED_MS = 2000;

/**
 * The `fetch` for one server and its sign-in. The user's headers are added here, by origin: the
 * SDK's own option would send them to the authorization server as well.
 */
export function createServerFetch(server: ServerConfig): FetchLike {
  const home = new URL(server.url);
  let movedTo: URL | undefined;

  async function send(url: URL, init: RequestInit): Promise<Response> {
    const headers = new Headers(url.origin === home.origin ? server.headers : undefined);
    new Headers(init.headers).forEach((value, name) => headers.set(name, value));
    try {
      // Never cached: Chromium holds a request back while another to the same address streams.
      return await fetch(url, { redirect: "manual", ...init, headers, cache: "no-store" });
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw new FetchFailed({
        url: url.href,
        method: init.method ?? "GET",
        headers: [...headers.keys()],
        error,
      });
    }
  }

  return shareRefreshes(async (input, init = {}) => {
    const url = new URL(input);
    if (url.href !== home.href) return send(url, init);
    const response = await send(movedTo ?? url, init);
    if (response.type !== "opaqueredirect") return response;

    const target = await findRedirectTarget(url, init.method);
    if (target?.origin !== home.origin) throw redirected(server.name, target);
    movedTo = target;
    return send(target, init);
  });
}

/**
 * The SDK refreshes once for each request that meets an expired token. A refresh token is often
 * good for one use, and a second would end the sign-in, so such requests share one answer.
 */
function shareRefreshes(fetch: FetchLike): FetchLike {
  let latest: { key: string; response: Promise<Response>; until: number } | undefined;

  return async (url, init) => {
    const form = init?.body;
    if (!(form instanceof URLSearchParams) || form.get("grant_type") !== "refresh_token")
      return fetch(url, init);
    const key = `${url.toString()} ${form.toString()}`;
    if (latest?.key !== key || Date.now() > latest.until) {
      const refresh = { key, response: fetch(url, init), until: Infinity };
      refresh.response.then(
        () => (refresh.until = Date.now() + REFRESH_SHARED_MS),
        () => (refresh.until = 0),
      );
      latest = refresh;
    }
    return (await latest.response).clone();
  };
}

/** A browser hides where a redirect leads unless it follows it, so an empty request goes first. */
async function findRedirectTarget(url: URL, method: string | undefined): Promise<URL | undefined> {
  const post = method === "POST" && { method, headers: { "content-type": "application/json" }, body: "{}" };
  try {
    const response = await fetch(url, { ...post, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    await response.body?.cancel();
    return new URL(response.url);
  } catch {
    return undefined;
  }
}

export function redirected(name: string, target?: URL): FailureError {
  return new FailureError({
    code: "mcp-redirect",
    message: say`The MCP server ${name} redirects to another site, which gets none of its credentials.`,
    remedy: say`If that is the right server, use its own address.`,
    ...(target && { detail: target.origin + target.pathname }),
  });
}
