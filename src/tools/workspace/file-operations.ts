import { clipList } from "../../agent/clip.ts";
import type { Files, FileWrite } from "../built-in-tool.ts";
import { applyEdits } from "./apply-edits.ts";
import { normalPath, writablePath } from "./workspace-rules.ts";

const LISTED_PATHS = 20;

/** Lines count from 1, and `last` is included. */
export function readLines(files: Files, path: string, first = 1, last = Infinity): string {
  const lines = existing(files, path).split(/(?<=\n)/);
  if (first > lines.length)
    throw new Error(`start_line is ${first}, but the file has ${lines.length} lines.`);
  if (last < first) throw new Error("end_line comes before start_line.");
  return lines.slice(first - 1, last).join("");
}

export function planWrite(files: Files, path: string, content: string): FileWrite {
  return { path: writablePath(path, content, files), text: content };
}

export function planReplace(files: Files, path: string, diff: string): FileWrite {
  return planWrite(files, path, applyEdits(existing(files, path), diff));
}

export function listFolder(files: Files, path: string, recursive: boolean): string {
  const depth = normalPath(path).split("/").filter(Boolean).length + 1;
  const entries = filesUnder(files, path).map(([file]) => {
    const segments = file.split("/");
    return recursive || segments.length <= depth ? file : `${segments.slice(0, depth).join("/")}/`;
  });
  return [...new Set(entries)].join("\n") || "The workspace is empty.";
}

/** The files in a folder, or the one file of that path, in order. */
export function filesUnder(files: Files, path: string): [path: string, text: string][] {
  const root = normalPath(path);
  const found = [...files].filter(([file]) => root === "" || file === root || file.startsWith(`${root}/`));
  if (root !== "" && found.length === 0) throw missing(files, root);
  return found.sort(([one], [other]) => (one < other ? -1 : 1));
}

function existing(files: Files, path: string): string {
  const text = files.get(normalPath(path));
  if (text === undefined) throw missing(files, path);
  return text;
}

function missing(files: Files, path: string): Error {
  const paths = [...files.keys()].sort();
  const some = clipList(paths, LISTED_PATHS);
  return new Error(`There is no "${path}". The workspace ${some ? `has: ${some}` : "is empty."}`);
}
