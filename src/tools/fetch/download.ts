import { encodeBase64 } from "../../agent/base64.ts";
import { declaredEncoding, decodeText, encodingOf } from "../../agent/decode-text.ts";
import { attachmentTypeOf, ToolOutput } from "../../agent/tool.ts";
import { unlessThrown } from "../../agent/unless-thrown.ts";
import { parseWebUrl } from "../../agent/web-url.ts";
import { type Diagnosis, diagnose } from "../../net/diagnose.ts";

export const MAX_DOWNLOAD_BYTES = 1_000_000;

/** A GET with no credentials. Throws, in words for the model, when there is no response. */
export async function downloadAsResult(address: string, signal: AbortSignal): Promise<ToolOutput> {
  const url = parseFetchableUrl(address.trim());
  const init = { signal, credentials: "omit", referrerPolicy: "no-referrer" } as const;
  const response = await fetch(url, init).catch(async (error: unknown) => {
    signal.throwIfAborted();
    throw new Error(explain(await diagnose({ url: url.href, method: "GET", error, signal }), url));
  });
  const { bytes, isCut } = await readCapped(response);
  const contentType = response.headers.get("content-type") ?? "";
  const notes = [
    response.ok ? [] : `HTTP ${response.status}`,
    response.redirected ? `[Redirected to ${response.url}]` : [],
    isCut ? `[Only the first ${MAX_DOWNLOAD_BYTES} bytes were downloaded.]` : [],
  ].flat();
  const isError = !response.ok;
  if (isText(contentType, bytes))
    return new ToolOutput([...notes, decode(bytes, contentType)].join("\n"), { isError });

  const mediaType = contentType.split(";")[0]?.trim() || "application/octet-stream";
  const data = encodeBase64(bytes);
  return new ToolOutput([...notes, `The response is ${mediaType}, not text.`].join("\n"), {
    isError,
    attachments: isCut ? [] : [{ type: attachmentTypeOf(mediaType), mediaType, data }],
  });
}

function parseFetchableUrl(address: string): URL {
  const url = parseWebUrl(address);
  if (!url) throw new Error("The url must be complete and begin with https:// or http://.");
  if (url.username || url.password)
    throw new Error("The url holds a user name or password. This tool sends no credentials.");
  return url;
}

async function readCapped(response: Response): Promise<{ bytes: Uint8Array; isCut: boolean }> {
  const buffer = new Uint8Array(MAX_DOWNLOAD_BYTES);
  const reader = response.body?.getReader();
  let length = 0;
  for (;;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return { bytes: buffer.subarray(0, length), isCut: false };
    buffer.set(chunk.subarray(0, buffer.length - length), length);
    length += chunk.length;
    if (length > buffer.length) {
      await reader?.cancel();
      return { bytes: buffer, isCut: true };
    }
  }
}

function isText(contentType: string, bytes: Uint8Array): boolean {
  if (/^text\/|[/+](json|xml|javascript|yaml)\b|charset=/i.test(contentType)) return true;
  return !/^(image|audio|video|font)\/|\/pdf\b/i.test(contentType) && !bytes.includes(0);
}

/** Many Chinese pages are in GBK and say so only in a meta tag. */
function decode(bytes: Uint8Array, contentType: string): string {
  const head = contentType.includes("html") ? decodeText(bytes.subarray(0, 1024), { lossy: true }) : "";
  const encoding = encodingOf(bytes, declaredEncoding(`${contentType} ${head}`));
  return (
    unlessThrown(() => decodeText(bytes, { encoding, mayBeCut: bytes.length === MAX_DOWNLOAD_BYTES })) ??
    `[The response is not valid ${encoding.toUpperCase()}. What could not be read is shown as \uFFFD.]\n${decodeText(bytes, { encoding, lossy: true })}`
  );
}

function explain(diagnosis: Diagnosis, { host }: URL): string {
  switch (diagnosis.kind) {
    case "cors":
    case "header-not-allowed":
      return `${host} answered, but the browser hides the answer (CORS): it lacks the header "Access-Control-Allow-Origin: ${diagnosis.pageOrigin}". Most web pages do. Use an address that allows it, such as a public API, or a fetch tool on an MCP server.`;
    case "redirect":
      return `${host} redirects to an address that cannot be reached or does not allow web pages to read it (CORS).`;
    case "mixed-content":
      return "This page is served over https, so the browser blocks http:// addresses. Use https://.";
    case "local-network":
      return `${host} is down, or the browser has no permission to reach the local network. The user can grant it in the site settings.`;
    case "offline":
      return "The browser is offline.";
    case "unreachable":
      return `${host} could not be reached. The address may be wrong, the server down, or closed to other sites.`;
    case "reachable":
      return `The request to ${host} failed, but the server answers now. Try again.`;
  }
}
