import { describeThrown, type Failure, FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";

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
