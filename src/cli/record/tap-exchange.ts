import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { PassThrough, pipeline } from "node:stream";
import { newId } from "../../agent/id.ts";
import { isCredentialName } from "../../agent/masker.ts";
import { isRequest } from "../../apis/index.ts";
import { cleanHeaders } from "../../formats/capture/without-credentials.ts";
import type { LineOf } from "../../formats/recording/recording-line.ts";
import { decompressor } from "../proxy/decompress.ts";
import type { Tap } from "../proxy/forward.ts";
import {
  type CleanRequest,
  flatHeaders,
  limited,
  MAX_BODY_BYTES,
  readRequest,
} from "../proxy/read-request.ts";
import type { RecordingFile } from "./recording-file.ts";

const BINARY = /^(?:audio|image|video)\/|eventstream|protobuf|zip|pdf/;

/** Keeps what it hears, for a reader that may be slower or later. */
class Copy implements Tap {
  readonly startedAt = Date.now();
  readonly body = new PassThrough();
  /** Resolves when the request has left, or it is clear that it will not. */
  readonly hasLeft: Promise<void>;
  /** Resolves with nothing if no response came. */
  readonly head: Promise<{ status: number; headers: IncomingHttpHeaders; ms: number } | undefined>;
  readonly ending: Promise<Pick<LineOf<"end">, "ms" | "brokenBy">>;
  sent!: () => void;
  #setHead!: (head: Awaited<Copy["head"]>) => void;
  #setEnding!: (ending: Awaited<Copy["ending"]>) => void;
  #size = 0;

  constructor() {
    this.hasLeft = new Promise((resolve) => (this.sent = resolve));
    this.head = new Promise((resolve) => (this.#setHead = resolve));
    this.ending = new Promise((resolve) => (this.#setEnding = resolve));
  }

  get ms(): number {
    return Math.max(0, Date.now() - this.startedAt);
  }

  get isWhole(): boolean {
    return this.#size <= MAX_BODY_BYTES;
  }

  respond(status: number, headers: IncomingHttpHeaders): void {
    this.sent();
    this.#setHead({ status, headers, ms: this.ms });
  }

  receive(chunk: Buffer): void {
    this.#size += chunk.length;
    if (this.isWhole && this.body.writable) this.body.write(chunk);
  }

  end(brokenBy?: "agent" | "upstream"): void {
    this.sent();
    this.#setHead(undefined);
    this.#setEnding({ ms: this.ms, brokenBy });
    this.body.end();
  }
}

/** Writes an exchange down as it passes. `url` is the request's at the upstream. */
export function tapExchange(
  file: RecordingFile,
  { method = "GET", headers }: IncomingMessage,
  url: string,
  body: Promise<Buffer | undefined>,
): { tap: Tap; written: Promise<void> } {
  const id = newId();
  const copy = new Copy();

  async function write(): Promise<void> {
    // Reading a long request takes time, which is best spent while the model works.
    const [bytes] = await Promise.all([body, copy.hasLeft]);
    const request = await readRequest(url, headers, bytes);
    const isSignIn =
      !isRequest(request.json?.value) &&
      isCredentialName(new URL(url).pathname.replace(/tokens|tokenize/gi, ""));
    const { url: cleanUrl, headers: kept, json, digest } = request;
    file.appendRequest(
      { type: "request", id, at: copy.startedAt, method, url: cleanUrl, headers: kept, digest },
      isSignIn ? undefined : json?.text,
    );

    const head = await copy.head;
    let isElided = false;
    if (head) {
      file.append({
        type: "response",
        id,
        ms: head.ms,
        status: head.status,
        headers: cleanHeaders(flatHeaders(head.headers), request.masker),
      });
      // The answer to a sign-in holds credentials that no request has shown us.
      isElided =
        isSignIn ||
        !(await writeBody(head.headers, request).then(
          () => true,
          () => false,
        ));
    }
    copy.body.destroy();
    file.append({
      type: "end",
      id,
      ...(await copy.ending),
      isElided: isElided || !copy.isWhole || undefined,
    });
  }

  async function writeBody(received: IncomingHttpHeaders, { json, masker }: CleanRequest): Promise<void> {
    const type = received["content-type"] ?? "";
    const isBase64 =
      BINARY.test(type) || (type.includes("octet-stream") && !isRequest(json?.value)) || undefined;
    const masked = masker.pipe((text) =>
      file.append({ type: "data", id, ms: copy.ms, text: isBase64 ? btoa(text) : text, isBase64 }),
    );
    const decoded = pipeline(copy.body, decompressor(received["content-encoding"]), () => {});
    for await (const text of limited<string>(decoded.setEncoding(isBase64 ? "latin1" : "utf8")))
      masked.push(text);
    masked.flush();
  }

  return { tap: copy, written: write() };
}
