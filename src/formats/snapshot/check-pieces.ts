import { say } from "../../agent/say.ts";
import type { WireRecord } from "../../wire/exchange.ts";
import { MAX_BODY } from "../../wire/pieces.ts";
import { checkLevel, checkSize } from "../limits.ts";
import { damaged } from "./damaged.ts";
import { indexById } from "./message-tree.ts";

interface Extent {
  size: number;
  height: number;
}

/**
 * Makes sure that every request can be rebuilt. Pieces refer to pieces, so a small file could
 * describe an endless or an enormous body; each is measured once, and none is built.
 */
export function checkPieces({ exchanges, pieces }: WireRecord): void {
  const byId = indexById(pieces);
  const extents = new Map<string, Extent | "measuring">();

  function measure(id: string, level: number): Extent {
    const known = extents.get(id);
    if (known === "measuring")
      throw damaged(say`The snapshot is damaged: the request piece ${id} contains itself.`);
    checkLevel(level + (known?.height ?? 0));
    if (known) return known;
    const piece = byId.get(id);
    if (!piece || ("text" in piece && typeof piece.text !== "string"))
      throw damaged(say`The snapshot is damaged: the request piece ${id} is missing.`);
    if ("text" in piece) return { size: piece.text.length, height: 0 };
    extents.set(id, "measuring");
    const extent = { size: 0, height: 0 };
    for (const part of piece.parts) {
      const { size, height } = measure(part, level + 1);
      // A part counts for at least one, since joining empty pieces takes time too.
      extent.size += size || 1;
      extent.height = Math.max(extent.height, height + 1);
    }
    checkSize(extent.size, MAX_BODY);
    extents.set(id, extent);
    return extent;
  }

  for (const id of [...exchanges.map(({ bodyId }) => bodyId), ...byId.keys()]) measure(id, 1);
}
