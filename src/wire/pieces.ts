import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { contentId } from "./content-id.ts";
import type { Piece } from "./exchange.ts";
import { BASE64, MIN_IMAGE } from "./shared-images.ts";

/** Where a message begins or a list ends: the places at which one request differs from the next. */
const SEAM = /,\s*\{\s*"role"|(?<=\})\s*\]\s*(?:,\s*"|\}\s*$)/g;
/** What stands before an image's data in each API. */
const IMAGE_START = /;base64,|"(?:data|bytes)": ?"/g;
const MIN_TEXT = 32;
const MAX_TEXT = 16_384;
const MAX_PARTS = 12;

/** A group has at least two parts, so no tree that `splitBody` builds comes near this depth. */
export const MAX_TREE_DEPTH = 64;
/** The longest string that V8 holds, and so the longest body that can have been sent. */
export const MAX_BODY = 2 ** 29 - 24;

/** The ids of the last body's pieces, by content. The next body mostly repeats it, and need not be hashed again. */
let lastIds = new Map<string, string>();

/**
 * Cuts a body into a tree of content-addressed pieces. Both the cuts and the grouping follow from the
 * content alone, so two bodies share every piece but those on the paths to their differences, wherever
 * those lie. Store the pieces by id: most of them are already there.
 */
export function splitBody(body: string): { bodyId: string; pieces: Piece[] } {
  const pieces = new Map<string, Piece>();
  const knownIds = lastIds;
  lastIds = new Map();
  const idOf = (content: string) => {
    const id = knownIds.get(content) ?? contentId(content);
    lastIds.set(content, id);
    return id;
  };
  const keep = (piece: Piece) => {
    pieces.set(piece.id, piece);
    return piece.id;
  };
  let ids = cutAroundImages(body).map((text) => keep({ id: idOf(`t${text}`), text }));
  while (ids.length > 1) {
    ids = groupIds(ids).map((parts) =>
      parts.length === 1 ? parts[0]! : keep({ id: idOf(`p${parts.join("")}`), parts }),
    );
  }
  return { bodyId: ids[0]!, pieces: [...pieces.values()] };
}

/** The body, byte for byte. Throws a `FailureError` if a piece is missing or the pieces form no sane tree. */
export function joinPieces(bodyId: string, lookup: (id: string) => Piece | undefined): string {
  const joined = new Map<string, string>();
  const join = (id: string, depth: number): string => {
    let text = joined.get(id);
    if (text !== undefined) return text;
    const piece = lookup(id);
    if (!piece || depth > MAX_TREE_DEPTH) throw damagedRecord();
    if ("text" in piece) return piece.text;
    text = "";
    for (const part of piece.parts) {
      const next = join(part, depth + 1);
      if (text.length + next.length > MAX_BODY) throw damagedRecord();
      text += next;
    }
    joined.set(id, text);
    return text;
  };
  return join(bodyId, 0);
}

export function damagedRecord(): FailureError {
  return new FailureError({
    code: "damaged-wire-record",
    message: say`The recorded request is damaged and cannot be rebuilt.`,
    remedy: say`If it came from a snapshot, export that again from the browser that made it.`,
  });
}

/** An image's data is one piece, so that it can be stored as a reference to the message that has it. */
function cutAroundImages(body: string): string[] {
  const texts: string[][] = [];
  let done = 0;
  for (const { 0: opening, index } of body.matchAll(IMAGE_START)) {
    const start = index + opening.length;
    BASE64.lastIndex = start;
    const end = BASE64.test(body) ? BASE64.lastIndex : start;
    if (end - start < MIN_IMAGE) continue;
    texts.push(cutText(body.slice(done, start)), [body.slice(start, end)]);
    done = end;
  }
  return [...texts, cutText(body.slice(done))].flat();
}

function cutText(body: string): string[] {
  const texts: string[] = [];
  let start = 0;
  const cutUpTo = (end: number) => {
    do texts.push(body.slice(start, (start = nextCut(body, start, end))));
    while (start < end);
  };
  for (const { index } of body.matchAll(SEAM)) if (index - start >= MIN_TEXT) cutUpTo(index);
  cutUpTo(body.length);
  return texts;
}

/** A rolling hash of the last 32 characters picks a cut about every 2,000, for text that has no seams. */
function nextCut(body: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) {
    const unit = body.charCodeAt(at);
    const length = at - start;
    const due = length >= MAX_TEXT || (length >= 256 && Math.imul(hash, 0x9e3779b1) >>> 21 === 1);
    const insidePair = (unit & 0xfc00) === 0xdc00;
    if (due && !insidePair) return at;
    hash = ((hash << 1) + Math.imul(unit, 0x85ebca6b)) | 0;
  }
  return end;
}

/** About one id in four ends a group. */
function groupIds(ids: string[]): string[][] {
  const groups: string[][] = [];
  let group: string[] = [];
  for (const id of ids) {
    if (group.push(id) === 1) groups.push(group);
    else if (group.length === MAX_PARTS || id.charCodeAt(0) % 4 === 0) group = [];
  }
  return groups;
}
