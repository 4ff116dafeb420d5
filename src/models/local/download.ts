import { describeThrown, type Failure, FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { measureFreeBytes } from "./device.ts";

export interface StoredBytes {
  storedBytes: number;
  /** Absent until the server has said. */
  totalBytes?: number;
}

export interface DownloadOptions {
  signal: AbortSignal;
  onProgress(bytes: StoredBytes): void;
}

/** How much of a model is in this browser. */
export interface DownloadState extends StoredBytes {
  complete: boolean;
}

export async function openCache(name: string): Promise<Cache> {
  try {
    return await caches.open(name);
  } catch (thrown) {
    throw new FailureError({
      code: "no-model-storage",
      message: say`This browser does not let the page store models.`,
      remedy: say`Open the page over https or on localhost, and allow it to store site data.`,
      detail: describeThrown(thrown),
    });
  }
}

/** Resolves only with a successful response. */
export async function fetchFile(url: string, init: RequestInit): Promise<Response> {
  const { host } = new URL(url);
  // The HTTP cache would keep a second copy of every gigabyte.
  const response = await fetch(url, { ...init, credentials: "omit", cache: "no-store" }).catch(
    (thrown: unknown) => {
      throw new FailureError({
        code: "download-unreachable",
        message: say`${host} could not be reached, or does not let web pages read its files.`,
        remedy: say`Check the connection and the address, then try again. Where huggingface.co is blocked, add the model by a mirror's address.`,
        detail: `${url}: ${describeThrown(thrown)}`,
      });
    },
  );
  if (response.ok) return response;
  void response.body?.cancel().catch(() => {});
  throw new FailureError(refusal(url, response.status));
}

/** Yields a body's chunks. A body that breaks off is a failure with its remedy. */
export async function* chunksOf(response: Response): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const reader = response.body?.getReader();
  if (!reader) return;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (thrown) {
    throw downloadCut(`${response.url}: ${describeThrown(thrown)}`);
  } finally {
    void reader.cancel().catch(() => {});
  }
}

export function downloadCut(detail: string): FailureError {
  return new FailureError({
    code: "download-cut",
    message: say`The connection broke off during the download.`,
    remedy: say`Resume it. What has already arrived is kept.`,
    detail,
  });
}

export async function requireSpace(bytes: number): Promise<void> {
  const free = await measureFreeBytes();
  if (free === undefined || free >= bytes) return;
  const megabytes = (count: number) => Math.max(0, Math.ceil(count / 1e6));
  throw noSpace(
    say`The model needs ${megabytes(bytes)} MB more, and this site may store only ${megabytes(free)} MB more.`,
  );
}

export async function deleteFromCache(name: string, urlPrefix: string): Promise<void> {
  const cache = await openCache(name);
  const requests = (await cache.keys()).filter(({ url }) => url.startsWith(urlPrefix));
  await Promise.all(requests.map((request) => cache.delete(request)));
}

export async function putInCache(name: string, url: string, body: Blob): Promise<void> {
  const cache = await openCache(name);
  try {
    await cache.put(url, new Response(body));
  } catch (thrown) {
    if (!(thrown instanceof DOMException) || thrown.name !== "QuotaExceededError") throw thrown;
    throw noSpace(say`The browser ran out of storage space for this site.`);
  }
}

function noSpace(message: string): FailureError {
  const remedy = say`Delete another model, free some disk space or choose a smaller model. Private windows allow little storage.`;
  return new FailureError({ code: "no-space", message, remedy });
}

function refusal(url: string, status: number): Failure {
  if (status === 404) {
    return {
      code: "download-not-found",
      message: say`There is no file at ${url} (404).`,
      remedy: say`Check the address. Names on Hugging Face are case-sensitive.`,
    };
  }
  const message = say`The server answered ${status} for ${url}.`;
  const remedy =
    status === 401 || status === 403
      ? say`The model is private, gated or misspelled. Check the address, or download a GGUF yourself and open it from disk.`
      : say`Wait a little, then try again.`;
  return { code: "download-refused", message, remedy };
}
