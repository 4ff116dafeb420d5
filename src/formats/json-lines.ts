import { decodeText, encodingOf } from "../agent/decode-text.ts";
import { type Failure, FailureError } from "../agent/failure.ts";
import { LargeJsonReader } from "./large-json.ts";

export interface JsonLine {
  /** From 1. */
  number: number;
  /** `undefined` when the line is not JSON. */
  value?: unknown;
  /** The limit that it breaks. */
  failure?: Failure;
}

const LINE_FEED = 10;

/** Enough of a file's start to tell which of our own formats it is in. */
export async function headOf(file: Blob): Promise<string> {
  return decodeText(await firstBytes(file), { lossy: true });
}

/** Each line that is not blank. The file may be of any size, and a bad line, or a bad byte in it, costs only that line. */
export async function* jsonLinesOf(file: Blob): AsyncGenerator<JsonLine> {
  const encoding = encodingOf(await firstBytes(file));
  const stream =
    encoding === "utf-8"
      ? file.stream()
      : file.stream().pipeThrough(new TextDecoderStream(encoding)).pipeThrough(new TextEncoderStream());
  const reader = stream.getReader();
  let line = new Line(1);
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    let bytes = read.value;
    for (let end; (end = bytes.indexOf(LINE_FEED)) !== -1; bytes = bytes.subarray(end + 1)) {
      line.push(bytes.subarray(0, end));
      yield* line.end();
      line = new Line(line.number + 1);
    }
    line.push(bytes);
  }
  yield* line.end();
}

async function firstBytes(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, 128).arrayBuffer());
}

class Line {
  readonly number: number;
  readonly #decoder = new TextDecoder("utf-8", { fatal: true });
  readonly #json = new LargeJsonReader();
  #refused: JsonLine | undefined;

  constructor(number: number) {
    this.number = number;
  }

  push(bytes: Uint8Array): void {
    this.#unlessRefused(() => this.#json.push(this.#decoder.decode(bytes, { stream: true })));
  }

  end(): JsonLine[] {
    const value = this.#unlessRefused(() => this.#json.end());
    if (this.#refused) return [this.#refused];
    return this.#json.isEmpty ? [] : [{ number: this.number, value }];
  }

  #unlessRefused(step: () => unknown): unknown {
    try {
      return this.#refused ? undefined : step();
    } catch (thrown) {
      this.#refused = {
        number: this.number,
        ...(thrown instanceof FailureError && { failure: thrown.failure }),
      };
      return undefined;
    }
  }
}
