import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Files } from "../built-in-tool.ts";

export const MAX_FILE_CHARACTERS = 2_000_000;
const MAX_FILES = 500;
const MAX_PATH_CHARACTERS = 240;

/** The one spelling of a path: relative, with forward slashes. The workspace itself is "". */
export function normalPath(path: string): string {
  if (path.length > MAX_PATH_CHARACTERS || /\p{Cc}/u.test(path.trim()))
    refuse(
      "bad-path",
      say`The path is too long or holds a control character.`,
      say`Use a plain path of at most ${MAX_PATH_CHARACTERS} characters.`,
    );
  const segments: string[] = [];
  for (const segment of path.trim().normalize().split(/[/\\]/)) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") segments.push(segment);
    else if (segments.pop() === undefined)
      refuse(
        "bad-path",
        say`The path ${path} leads out of the workspace.`,
        say`Use a path such as notes/plan.md.`,
      );
  }
  return segments.join("/");
}

/** The path under which this text may be stored. Throws when it may not. */
export function writablePath(path: string, text: string, files: Files): string {
  const normal = normalPath(path);
  if (normal === "") refuse("bad-path", say`The path names no file.`, say`Use a path such as notes/plan.md.`);
  const clash = [...files.keys()].find(
    (other) => other.startsWith(`${normal}/`) || normal.startsWith(`${other}/`),
  );
  if (clash !== undefined)
    refuse(
      "bad-path",
      say`${normal} and ${clash} would use one name for a file and a folder.`,
      say`Choose another path.`,
    );
  if (text.length > MAX_FILE_CHARACTERS) refuseLargeFile(normal);
  if (!files.has(normal) && files.size >= MAX_FILES)
    refuse(
      "workspace-full",
      say`The workspace already holds ${MAX_FILES} files.`,
      say`Delete some files first.`,
    );
  return normal;
}

/** The text of a file from disk: UTF-8, UTF-16 with its mark, or the GBK that Chinese Windows saves. */
export async function readTextFile(path: string, file: Blob): Promise<string> {
  if (file.size > MAX_FILE_CHARACTERS * 4) refuseLargeFile(path);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = decode(bytes, marked ?? "utf-8") ?? (isPaired(bytes) ? decode(bytes, "gb18030") : undefined);
  if (text === undefined || text.includes("\0"))
    refuse(
      "not-text",
      say`${path} is not text in UTF-8, UTF-16 or GBK.`,
      say`The workspace holds text only. Save the file as UTF-8 and add it again.`,
    );
  return text;
}

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** GBK would also read Latin-1's "ér" as one character. Real Chinese has nearly all its high bytes in pairs. */
function isPaired(bytes: Uint8Array): boolean {
  let balance = 0;
  for (let at = 0; at < bytes.length; at++) {
    if ((bytes[at] ?? 0) >= 0x80) balance += (bytes[++at] ?? 0) >= 0x80 ? 1 : -3;
  }
  return balance > 0;
}

function refuseLargeFile(path: string): never {
  refuse(
    "file-too-large",
    say`${path} is longer than ${MAX_FILE_CHARACTERS} characters.`,
    say`Split it into smaller files.`,
  );
}

function refuse(code: string, message: string, remedy: string): never {
  throw new FailureError({ code, message, remedy });
}
