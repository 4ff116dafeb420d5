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

export function refuseLargeFile(path: string): never {
  refuse(
    "file-too-large",
    say`${path} is longer than ${MAX_FILE_CHARACTERS} characters.`,
    say`Split it into smaller files.`,
  );
}

function refuse(code: string, message: string, remedy: string): never {
  throw new FailureError({ code, message, remedy });
}
