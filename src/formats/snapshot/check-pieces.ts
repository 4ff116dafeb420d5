import { say } from "../../agent/say.ts";
import type { WireRecord } from "../../wire/exchange.ts";
import { checkSize } from "../limits.ts";
import { damaged } from "./damaged.ts";
import { indexById } from "./message-tree.ts";

const MEASURING = -1;

/**
 * Makes sure that every request can be rebuilt. Pieces refer to pieces, so a small file could
 * describe an endless or an enormous body; each is measured once, and none is built.
 */
export function checkPieces({ exchanges, pieces }: WireRecord): void {
  const byId = indexById(pieces);
  const sizes = new Map<string, number>();
  const stack = [...exchanges.map(({ bodyId }) => bodyId), ...byId.keys()].map((id) => ({
    id,
    entered: false,
  }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { id, entered } = top;
    const piece = byId.get(id);
    if (!piece) throw damaged(say`The snapshot is damaged: the request piece ${id} is missing.`);
    if ("text" in piece) {
      if (typeof piece.text !== "string")
        throw damaged(say`The snapshot is damaged: the request piece ${id} is missing.`);
      sizes.set(id, piece.text.length);
    } else if (entered) {
      // A part counts for at least one, since joining empty pieces takes time too.
      const size = piece.parts.reduce((sum, part) => sum + (sizes.get(part) || 1), 0);
      checkSize(size);
      sizes.set(id, size);
    } else if (sizes.get(id) === MEASURING) {
      throw damaged(say`The snapshot is damaged: the request piece ${id} contains itself, in a cycle.`);
    } else if (!sizes.has(id)) {
      sizes.set(id, MEASURING);
      stack.push({ id, entered: true });
      for (const part of piece.parts) stack.push({ id: part, entered: false });
    }
  }
}
