import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { isWebUrl } from "../../agent/web-url.ts";
import { addressSpaceOf } from "../../net/address-space.ts";

/** A single word counts only after a version, since it may also be part of a gateway's base URL. */
const REQUEST_PATH = /(\/chat\/completions|(?<=\/v\d\w*)\/(responses|messages))?\/?$/;

/** Accepts what people paste: no scheme, a trailing slash, or the whole address of a request. */
export function parseBaseUrl(text: string): URL {
  const url = withScheme(text.trim());
  if (!url || !isWebUrl(url)) {
    throw new FailureError({
      code: "invalid-url",
      message: say`The base URL is not an http or https address.`,
      remedy: say`Enter one such as http://localhost:11434/v1.`,
    });
  }
  if (url.username || url.password) {
    throw new FailureError({
      code: "invalid-url",
      message: say`The base URL holds a user name or password, which exports would reveal.`,
      remedy: say`Take it out of the address and send it as a key or an Authorization header.`,
    });
  }
  url.hash = "";
  url.pathname = url.pathname.replace(/\/+/g, "/").replace(REQUEST_PATH, "");
  return url;
}

/** Keeps the query, where Azure wants its `api-version`. */
export function urlAt(base: URL, path = ""): string {
  return `${base.origin}${base.pathname.replace(/\/$/, "")}${path}${base.search}`;
}

function withScheme(text: string): URL | undefined {
  if (text.includes("://")) return URL.canParse(text) ? new URL(text) : undefined;
  if (text.startsWith("/") || !URL.canParse(`http://${text}`)) return undefined;
  const plain = new URL(`http://${text}`);
  return addressSpaceOf(plain) === "public" ? new URL(`https://${text}`) : plain;
}
