import * as v from "valibot";
import { toFailure } from "../agent/failure.ts";
import { isJsonObject } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import type { ConversationData } from "./conversation.ts";
import { headOf, type JsonLine, jsonLinesOf } from "./json-lines.ts";
import { checkVersion } from "./snapshot/damaged.ts";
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

/**
 * `entries` counts the lines that follow, which tells a whole backup from one that was cut. `omissions` says
 * what the browser had and the backup lacks.
 */
export function backupHeader(entries: number, omissions: readonly string[] = []): string {
  const header = { format: FORMAT, version: VERSION, entries, ...(omissions.length > 0 && { omissions }) };
  return `${JSON.stringify(header)}\n`;
}

export async function isBackup(file: Blob): Promise<boolean> {
  return new RegExp(`"format": ?"${FORMAT}"`).test(await headOf(file));
}

export async function* readBackup(file: Blob): AsyncGenerator<BackupEntry> {
  let missing: number | undefined;
  for await (const line of jsonLinesOf(file)) {
    if (missing !== undefined) {
      missing--;
      yield readEntry(line);
    } else if (isJsonObject(line.value)) {
      const { version, entries, omissions } = line.value;
      checkVersion(version, VERSION);
      missing = typeof entries === "number" ? entries : 0;
      for (const sentence of v.is(v.array(v.string()), omissions) ? omissions : [])
        yield { kind: "problem", sentence };
    } else {
      missing = 0;
      yield { kind: "problem", sentence: unreadableLine(line.number) };
    }
  }
  if (missing !== undefined && missing > 0)
    yield { kind: "problem", sentence: say`The backup ends early. Entries missing: ${missing}.` };
}

export function unreadableLine(line: number): string {
  return say`Line ${line} of the backup is damaged and was left out.`;
}

function readEntry({ value, failure, number: line }: JsonLine): BackupEntry {
  const leftOut = (cause: string): BackupEntry => ({
    kind: "problem",
    sentence: say`Line ${line} of the backup was left out. ${cause}`,
  });
  if (failure) return leftOut(failure.message);
  if (v.is(itemSchema, value)) return { kind: "item", item: value, line };
  if (!isSnapshot(value)) return { kind: "problem", sentence: unreadableLine(line) };
  try {
    return { kind: "conversation", data: readSnapshot(value) };
  } catch (thrown) {
    return leftOut(toFailure(thrown).message);
  }
}
