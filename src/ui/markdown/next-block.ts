import { breakIn } from "../kit/text-chunks.ts";

/** Past this many characters a list, table or paragraph goes on in a new block, which bounds the cost of each. */
const SOFT_LIMIT = 4000;
const HARD_LIMIT = 6000;

/** Where the next block starts. `tableHead` is set in the middle of a long table. */
export interface Position {
  offset: number;
  tableHead?: string;
}

export type Block = ({ kind: "prose"; source: string } | { kind: "code"; language: string; text: string }) & {
  /** Set once no further text can change this block. */
  next?: Position;
};

interface Fence {
  indent: number;
  marker: string;
  language: string;
}

const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?:\s|$)/;
/** The longest start of a line that does not yet tell whether it is a list item. */
const UNDECIDED_LENGTH = 10;

/** The top-level block at a position of a markdown text that may still be growing. */
export function nextBlock(text: string, position: Position): Block | undefined {
  let start = position.offset;
  for (let at = start; ; at++) {
    if (at >= text.length) return undefined;
    if (text[at] === "\n") start = at + 1;
    else if (!" \t\r".includes(text.charAt(at))) break;
  }
  const line = lineAt(text, start);
  const fence = line.ended ? fenceOf(line.text) : undefined;
  if (fence) return codeBlock(text, line.next, fence);
  return proseBlock(text, start, start === position.offset ? position.tableHead : undefined);
}

function lineAt(text: string, start: number): { text: string; ended: boolean; next: number } {
  const window = text.slice(start, start + HARD_LIMIT + 1);
  const length = window.indexOf("\n");
  if (length < 0) return { text: window, ended: false, next: start + window.length };
  return { text: window.slice(0, length), ended: true, next: start + length + 1 };
}

function fenceOf(line: string): Fence | undefined {
  const [opening, indent = "", marker] = /^( *)(`{3,}|~{3,})/.exec(line) ?? [];
  if (!opening || !marker) return undefined;
  const info = line.slice(opening.length).trim();
  if (marker.startsWith("`") && info.includes("`")) return undefined;
  return { indent: indent.length, marker, language: info.split(/\s/, 1)[0] ?? "" };
}

function closes(line: string, fence: Fence): boolean {
  const other = fenceOf(line);
  return other?.language === "" && other.marker.startsWith(fence.marker) && other.indent < fence.indent + 4;
}

function codeBlock(text: string, start: number, fence: Fence): Block {
  const upTo = (end: number) => {
    const body = text.slice(start, end).replace(/\r?\n$/, "");
    const unindented = fence.indent ? body.replace(new RegExp(`^ {1,${fence.indent}}`, "gm"), "") : body;
    return { kind: "code" as const, language: fence.language, text: unindented };
  };
  for (let at = text.indexOf(fence.marker, start); at >= 0;) {
    const lineStart = text.lastIndexOf("\n", at) + 1;
    const line = lineAt(text, lineStart);
    if (closes(line.text, fence))
      return { ...upTo(lineStart), next: line.ended ? { offset: line.next } : undefined };
    const lineEnd = text.indexOf("\n", at);
    at = lineEnd < 0 ? -1 : text.indexOf(fence.marker, lineEnd);
  }
  return upTo(text.length);
}

function proseBlock(text: string, start: number, tableHead = ""): Block {
  const upTo = (end: number) => ({ kind: "prose" as const, source: tableHead + text.slice(start, end) });
  const endAt = (offset: number, head?: string): Block => ({
    ...upTo(offset),
    next: { offset, tableHead: head },
  });
  let head = tableHead || undefined;
  let previous: string | undefined;
  let inList = false;
  let nested: { fence: Fence; start: number } | undefined;

  for (let at = start; at < text.length;) {
    const line = lineAt(text, at);
    if (line.next - start > HARD_LIMIT) {
      // Long code inside a list item leaves the list, to be a block of its own.
      if (nested) return endAt(nested.start);
      return at > start ? endAt(at, head) : endAt(at + breakIn(line.text.slice(0, SOFT_LIMIT)));
    }
    const fence = line.ended ? fenceOf(line.text) : undefined;
    if (nested) {
      if (closes(line.text, nested.fence)) nested = undefined;
    } else if (fence) {
      if (!inList || fence.indent === 0) return endAt(at);
      nested = { fence, start: at };
    } else if (/^\S/.test(line.text) && at > start && (line.ended || line.text.length > UNDECIDED_LENGTH)) {
      if (previous?.trim() === "" && !(inList && LIST_ITEM.test(line.text))) return endAt(at);
      if (at - start > SOFT_LIMIT && !isTableRule(line.text)) return endAt(at, head);
    }
    if (LIST_ITEM.test(line.text)) inList = true;
    // A fence may open on its list item's own line.
    const itemFence =
      !nested &&
      !fence &&
      line.ended &&
      LIST_ITEM.test(line.text) &&
      fenceOf(line.text.replace(LIST_ITEM, "   "));
    if (itemFence) nested = { fence: itemFence, start: line.next };
    if (line.text.trim() === "") head = undefined;
    else if (previous && isTableRule(line.text)) head = `${previous}\n${line.text}\n`;
    previous = line.text;
    at = line.next;
  }
  return upTo(text.length);
}

function isTableRule(line: string): boolean {
  return /^[\s|:-]+$/.test(line) && line.includes("|") && line.includes("-");
}
