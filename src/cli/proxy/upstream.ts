import { parseWebUrl } from "../../agent/web-url.ts";
import { UsageError } from "../command.ts";

export function readUpstream(address: string): URL {
  const url = parseWebUrl(address);
  // The address is not quoted, since it may hold a key.
  if (!url)
    throw new UsageError("--upstream takes a whole http or https address, such as https://api.openai.com.");
  if (url.username || url.password)
    throw new UsageError("--upstream takes no user or password. Let the agent send its own credentials.");
  return url;
}

/** The upstream without its query, which may hold a key. */
export function nameOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, "");
}

/** The path and query that a request has at the upstream. They are joined as text, so no byte of them changes. */
export function pathAt({ pathname, search }: URL, asked: string): string {
  const query = search && (asked.includes("?") ? "&" : "?") + search.slice(1);
  return pathname.replace(/\/$/, "") + asked + query;
}

/** A proxy that is its own upstream would forward each request for ever. */
export function refuseLoop(upstream: URL, proxy: string): void {
  if (upstream.origin.replace("localhost", "127.0.0.1") === proxy)
    throw new UsageError(`--upstream is this command's own address. Give the model's, or another --port.`);
}
