import { FailureError } from "../agent/failure.ts";
import { RequestMemo } from "../agent/request-memo.ts";
import { say } from "../agent/say.ts";
import { contentId } from "./content-id.ts";
import type { Piece } from "./exchange.ts";
import { leavesOf } from "./leaves.ts";

const MAX_PARTS = 12;

/** A group has at least two parts, so no tree that `splitBody` builds comes near this depth. */
export const MAX_TREE_DEPTH = 64;
/** The longest string that V8 holds, and so the longest body that can have been sent. */
export const MAX_BODY = 2 ** 29 - 24;

/** The next body mostly has the last one's groups. */
const groupMemo = new RequestMemo(contentId);

/**
 * Cuts a body into a tree of content-addressed pieces. Both the cuts and the grouping follow from the
 * content alone, so two bodies share every piece but those on the paths to their differences, wherever
 * those lie. Store the pieces by id: most of them are already there.
 */
export function splitBody(body: string): { bodyId: string; pieces: Piece[] } {
  const pieces = new Map<string, Piece>();
  const idOf = groupMemo.next();
  const keep = (piece: Piece) => {
    pieces.set(piece.id, piece);
    return piece.id;
  };
  let ids = leavesOf(body).map(keep);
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
