import { EventEmitter, once } from "node:events";
import { type FileHandle, open } from "node:fs/promises";
import { describeThrown } from "../../agent/failure.ts";
import {
  isRecording,
  type LineOf,
  RECORDING_FORMAT,
  RECORDING_VERSION,
  type RecordingLine,
} from "../../formats/recording/recording-line.ts";
import { splitBody } from "../../wire/pieces.ts";

const READ_BYTES = 1 << 18;
const NEWLINE = 0x0a;

/** The file of a recording. Nobody waits for a write, and one that fails costs only its own lines. */
export class RecordingFile {
  /** Why the last write failed, if it did. */
  writeError: string | undefined;
  /** In bytes. */
  size = 0;
  readonly #handle: FileHandle;
  readonly #onTrouble: (writeError: string | undefined) => void;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #writtenPieces = new Set<string>();
  #unwritten = "";
  #writing: Promise<void> | undefined;
  #writes = 0;

  private constructor(handle: FileHandle, onTrouble: (writeError: string | undefined) => void) {
    this.#handle = handle;
    this.#onTrouble = onTrouble;
  }

  /** Goes on with a recording that is there, and refuses any other file. `onTrouble` hears when writes fail or work again. */
  static async open(
    path: string,
    onTrouble: (writeError: string | undefined) => void,
  ): Promise<RecordingFile> {
    // It holds the user's prompts and files, so other users of the machine may not read it.
    const handle = await open(path, "a+", 0o600);
    const file = new RecordingFile(handle, onTrouble);
    const size = (file.size = (await handle.stat()).size);
    if (size > 0 && !isRecording((await file.#readFrom(0)).toString())) {
      await handle.close();
      throw new Error(
        "It exists and is no recording, so it was left as it is. Name another file with --out.",
      );
    }
    if (size > 0 && (await file.#readFrom(size - 1))[0] !== NEWLINE) file.#unwritten = "\n";
    file.append({ type: "start", format: RECORDING_FORMAT, version: RECORDING_VERSION });
    await file.flushed();
    return file;
  }

  append(line: RecordingLine): void {
    this.#unwritten += `${JSON.stringify(line)}\n`;
    this.#writing ??= this.#writeAll();
  }

  /** Of the body, only what no earlier request had is written. */
  appendRequest(line: LineOf<"request">, body: string | undefined): void {
    const split = body === undefined ? undefined : splitBody(body);
    const pieces = split?.pieces.filter(({ id }) => !this.#writtenPieces.has(id));
    for (const { id } of pieces ?? []) this.#writtenPieces.add(id);
    this.append({ ...line, bodyId: split?.bodyId, pieces });
  }

  async flushed(): Promise<void> {
    await this.#writing;
  }

  /** The file from its start, and then whatever is added, at the reader's own pace. It ends when `writeError` changes. */
  async *follow(signal: AbortSignal): AsyncGenerator<Buffer> {
    const { writeError } = this;
    for (let position = 0; this.writeError === writeError;) {
      const writes = this.#writes;
      const { size } = await this.#handle.stat();
      if (position < size) {
        const bytes = await this.#readFrom(position, size);
        position += bytes.length;
        yield bytes;
      } else if (writes === this.#writes) await once(this.#events, "write", { signal });
    }
  }

  async #readFrom(position: number, end = Infinity): Promise<Buffer> {
    const space = Buffer.allocUnsafe(Math.min(READ_BYTES, end - position));
    const { bytesRead } = await this.#handle.read(space, 0, space.length, position);
    return space.subarray(0, bytesRead);
  }

  async #writeAll(): Promise<void> {
    while (this.#unwritten) {
      // A write that failed may have left half a line.
      const text = (this.writeError ? "\n" : "") + this.#unwritten;
      this.#unwritten = "";
      const writeError = await this.#handle.appendFile(text).then(() => undefined, describeThrown);
      if (writeError) this.#writtenPieces.clear();
      else this.size += Buffer.byteLength(text);
      if (writeError !== this.writeError) this.#onTrouble((this.writeError = writeError));
      this.#writes++;
      this.#events.emit("write");
    }
    this.#writing = undefined;
  }
}
