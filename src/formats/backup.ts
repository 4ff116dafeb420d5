import * as v from "valibot";
import { FailureError } from "../agent/failure.ts";
import { isJsonObject } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import type { ConversationData } from "./conversation.ts";
import { decodeText, utf16Order } from "./decode-text.ts";
import { checkSize, parseWithinLimits } from "./limits.ts";
import { checkVersion, damaged } from "./snapshot/damaged.ts";
import { isSnapshot, readSnapshot } from "./snapshot/read-snapshot.ts";

// A backup is JSON Lines: a header, then a snapshot or a saved item on each line. So it may be larger
// than any one string, and a damaged line costs only itself.

const FORMAT = "wireloupe-backup";
const VERSION = 1;

const itemSchema = v.object({ collection: v.string(), key: v.string(), value: v.unknown() });

/** A preset, a suite, or the like. Whoever owns the collection checks the value. */
export type SavedItem = v.InferOutput<typeof itemSchema>;

export type BackupEntry =
  | { kind: "conversation"; data: ConversationData }
  | { kind: "item"; item: SavedItem; line: number }
  | { kind: "problem"; sentence: string };

/** `entries` counts the lines that follow, which tells a whole backup from one that was cut. */
export function backupHeader(entries: number): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, entries })}\n`;
}

export async function isBackup(file: Blob): Promise<boolean> {
  return decodeText(await headOf(file)).includes(`"format":"${FORMAT}"`);
}

async function headOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, 128).arrayBuffer());
}

export async function* readBackup(file: Blob): AsyncGenerator<BackupEntry> {
  let expected: number | undefined;
  let found = 0;
  let line = 0;
  for await (const text of linesOfFile(file)) {
    line++;
    if (!text.trim()) continue;
    if (expected === undefined) expected = readHeader(text);
    else {
      found++;
      yield readEntry(text, line);
    }
  }
  const missing = (expected ?? 0) - found;
  if (missing > 0)
    yield { kind: "problem", sentence: say`The backup ends early. Entries missing: ${missing}.` };
}

export function unreadableLine(line: number): string {
  return say`Line ${line} of the backup is damaged and was left out.`;
}

function readHeader(text: string): number {
  const header = parseWithinLimits(text);
  if (!isJsonObject(header)) throw damaged(say`The backup is damaged: its first line is not valid JSON.`);
  checkVersion(header.version, VERSION);
  return typeof header.entries === "number" ? header.entries : 0;
}

function readEntry(text: string, line: number): BackupEntry {
  try {
    const value = parseWithinLimits(text);
    if (isSnapshot(value)) return { kind: "conversation", data: readSnapshot(value) };
    if (v.is(itemSchema, value)) return { kind: "item", item: value, line };
    return { kind: "problem", sentence: unreadableLine(line) };
  } catch (thrown) {
    if (!(thrown instanceof FailureError)) throw thrown;
    return {
      kind: "problem",
      sentence: say`Line ${line} of the backup was left out. ${thrown.failure.message}`,
    };
  }
}

async function* linesOfFile(file: Blob): AsyncGenerator<string> {
  const encoding = utf16Order(await headOf(file)) ?? "utf-8";
  const reader = file.stream().pipeThrough(new TextDecoderStream(encoding)).getReader();
  let line = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const [head = "", ...starts] = read.value.split("\n");
    line += head;
    checkSize(line.length);
    for (const start of starts) {
      yield line;
      line = start;
    }
  }
  yield line;
}
