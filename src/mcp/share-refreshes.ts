import type { FetchLike } from "@modelcontextprotocol/client";

/** Covers the moment between a refresh's answer and the saving of its tokens. */
const SHARED_FOR_MS = 2000;

/**
 * The SDK refreshes once for each request that meets an expired token. A refresh token is often
 * good for one use, and a second would end the sign-in, so such requests share one answer.
 */
export function shareRefreshes(fetch: FetchLike): FetchLike {
  let latest: { key: string; response: Promise<Response>; until: number } | undefined;

  return async (url, init) => {
    const form = init?.body;
    if (!(form instanceof URLSearchParams) || form.get("grant_type") !== "refresh_token")
      return fetch(url, init);
    const key = `${url.toString()} ${form.toString()}`;
    if (latest?.key !== key || Date.now() > latest.until) {
      const refresh = { key, response: fetch(url, init), until: Infinity };
      refresh.response.then(
        () => (refresh.until = Date.now() + SHARED_FOR_MS),
        () => (refresh.until = 0),
      );
      latest = refresh;
    }
    return (await latest.response).clone();
  };
}
