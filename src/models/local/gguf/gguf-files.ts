import { FailureError } from "../../../agent/failure.ts";
import { say } from "../../../agent/say.ts";
import { chunksOf, downloadCut, type DownloadOptions, type DownloadState, fetchFile } from "../download.ts";
import { filesKey, type GgufChoice } from "../local-choice.ts";
import { deleteFromCache, openCache, putInCache, requireSpace } from "../model-cache.ts";
import { parseModelUrl } from "../model-url.ts";
import { readGgufHeader, requireGgufMagic } from "./gguf-header.ts";

// A file is stored in parts, so that a download resumes where it broke off. wllama's own cache
// starts again from the first byte.
const CACHE = "wireloupe/gguf";
const PART_BYTES = 2 ** 24;
/** wllama's limit for one file. */
const LARGEST_BYTES = 2 ** 31;

/** Written after each part, so it never claims bytes that are not there. */
interface Index extends DownloadState {
  parts: number;
  /** Tells whether the server still has the file that the stored parts came from. */
  etag?: string;
}

const EMPTY: Index = { complete: false, storedBytes: 0, parts: 0 };

export async function inspectGguf(choice: GgufChoice): Promise<DownloadState> {
  const { complete, storedBytes, totalBytes } = await readIndex(choice);
  return { complete, storedBytes, totalBytes };
}

export async function openGguf(choice: GgufChoice): Promise<Blob> {
  const cache = await openCache(CACHE);
  const { parts } = await readIndex(choice);
  const read = async (part: number) => (await (await cache.match(keyOf(choice, part)))?.blob()) ?? "";
  return new Blob(await Promise.all(Array.from({ length: parts }, (_, part) => read(part))));
}

export async function deleteGguf(choice: GgufChoice): Promise<void> {
  // The index goes first, so that it never lists parts that are gone.
  await deleteFromCache(CACHE, keyOf(choice, "index"));
  await deleteFromCache(CACHE, keyOf(choice, ""));
}

export async function checkGguf(file: Blob, name: string): Promise<void> {
  requireLoadable(name, file.size);
  await readGgufHeader(file, name);
}

/** Keeps a copy, because a page cannot reopen a file from disk after a reload. */
export async function copyGguf(choice: GgufChoice, file: Blob, options: DownloadOptions): Promise<void> {
  await deleteGguf(choice);
  await requireSpace(file.size);
  let index: Index = { ...EMPTY, totalBytes: file.size };
  while (index.storedBytes < file.size) {
    options.signal.throwIfAborted();
    options.onProgress(index);
    index = await append(choice, index, file.slice(index.storedBytes, index.storedBytes + PART_BYTES));
  }
  await writeIndex(choice, { ...index, complete: true });
}

export async function downloadGguf(choice: GgufChoice, url: string, options: DownloadOptions): Promise<void> {
  let index = await readIndex(choice);
  if (index.complete) return;
  requireLoadable(choice.modelId, 0);
  if (index.storedBytes !== index.totalBytes) {
    const opened = await openAt(choice, parseModelUrl(url).href, index, options.signal);
    try {
      requireLoadable(choice.modelId, opened.index.totalBytes ?? 0);
      await requireSpace((opened.index.totalBytes ?? 0) - opened.index.storedBytes);
      index = await receive(choice, opened.index, opened.response, options);
    } finally {
      if (!opened.response.bodyUsed) void opened.response.body?.cancel().catch(() => {});
    }
  }
  await checkGguf(await openGguf(choice), choice.modelId).catch(async (thrown: unknown) => {
    await deleteGguf(choice);
    throw thrown;
  });
  await writeIndex(choice, { ...index, totalBytes: index.storedBytes, complete: true });
}

/** Asks for the rest of the file, and starts over if the server cannot give it or the file has changed. */
async function openAt(choice: GgufChoice, url: string, index: Index, signal: AbortSignal) {
  const lengthOf = ({ headers }: Response) => Number(headers.get("content-length")) || undefined;
  const etagOf = ({ headers }: Response) => headers.get("etag") ?? undefined;
  const range = index.storedBytes > 0 ? { range: `bytes=${index.storedBytes}-` } : undefined;
  let response = await fetchFile(url, { signal, headers: range });
  if (response.status === 206) {
    const totalBytes = index.storedBytes + (lengthOf(response) ?? NaN);
    if (totalBytes === index.totalBytes && etagOf(response) === index.etag) return { response, index };
    await response.body?.cancel();
    response = await fetchFile(url, { signal });
  }
  await deleteGguf(choice);
  return { response, index: { ...EMPTY, totalBytes: lengthOf(response), etag: etagOf(response) } };
}

async function receive(choice: GgufChoice, start: Index, response: Response, options: DownloadOptions) {
  let index = start;
  let chunks: Uint8Array<ArrayBuffer>[] = [];
  let storedBytes = index.storedBytes;
  let isGguf = storedBytes > 0;
  const flush = async () => {
    const part = new Blob(chunks);
    chunks = [];
    if (isGguf && part.size > 0) index = await append(choice, index, part);
  };
  try {
    for await (const chunk of chunksOf(response)) {
      chunks.push(chunk);
      storedBytes += chunk.length;
      if (!isGguf && storedBytes >= 4) await requireGgufMagic(new Blob(chunks), choice.modelId);
      isGguf = storedBytes >= 4;
      requireLoadable(choice.modelId, storedBytes);
      options.onProgress({ storedBytes, totalBytes: index.totalBytes });
      if (storedBytes - index.storedBytes >= PART_BYTES) await flush();
    }
  } finally {
    await flush();
  }
  if (storedBytes < (index.totalBytes ?? 0)) throw downloadCut(`${storedBytes} of ${index.totalBytes} bytes`);
  return index;
}

async function append(choice: GgufChoice, index: Index, part: Blob): Promise<Index> {
  await putInCache(CACHE, keyOf(choice, index.parts), part);
  const next = { ...index, parts: index.parts + 1, storedBytes: index.storedBytes + part.size };
  await writeIndex(choice, next);
  return next;
}

async function readIndex(choice: GgufChoice): Promise<Index> {
  const response = await (await openCache(CACHE)).match(keyOf(choice, "index"));
  return response ? ((await response.json()) as Index) : EMPTY;
}

async function writeIndex(choice: GgufChoice, index: Index): Promise<void> {
  await putInCache(CACHE, keyOf(choice, "index"), new Blob([JSON.stringify(index)]));
}

/** A cache's keys have to be http addresses. This one is never fetched. */
function keyOf(choice: GgufChoice, part: number | string): string {
  return `https://gguf.invalid/${encodeURIComponent(filesKey(choice))}/${part}`;
}

function requireLoadable(name: string, bytes: number): void {
  if (bytes < LARGEST_BYTES && !/-\d{5}-of-\d{5}\.gguf$/i.test(name)) return;
  throw new FailureError({
    code: "gguf-too-large",
    message: say`${name} cannot be loaded: a GGUF has to be one file of less than 2 GB.`,
    remedy: say`Choose a smaller quantization, or serve this one with llama-server and connect to it as an endpoint.`,
  });
}
