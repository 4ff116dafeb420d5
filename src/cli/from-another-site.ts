import type { IncomingMessage } from "node:http";

const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

/**
 * Whether a web page other than the server's own made this request. Any page can reach loopback, so
 * listening there is not enough. Browsers mark what a page sends, and programs send no such mark.
 */
export function isFromAnotherSite({ headers }: IncomingMessage): boolean {
  const { host = "", origin, "sec-fetch-site": site = "none" } = headers;
  // A site can point its own name at loopback, and the browser then takes us for that site.
  if (!LOOPBACK_HOST.test(host)) return true;
  return (origin !== undefined && origin !== `http://${host}`) || (site !== "none" && site !== "same-origin");
}
