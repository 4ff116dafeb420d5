import { isJsonObject, mapStrings } from "../../agent/json.ts";
import type { Piece, WireRecord } from "../../wire/exchange.ts";
import { joinPieces, splitBody } from "../../wire/pieces.ts";
import type { ConversationData } from "../conversation.ts";

/** Gives the same string when there is nothing to mask. */
export type Mask = (text: string) => string;

/** A stream has a key in fragments that no search finds, so the whole stream has to go. */
const RESPONSE_LEFT_OUT = ": This response was left out of the export because it held a key.\n\n";

const LONGEST_KEY = 16_384;

export function* textsOfValue(value: unknown): Generator<string> {
  if (typeof value === "string") yield value;
  else if (Array.isArray(value)) for (const item of value) yield* textsOfValue(item);
  else if (isJsonObject(value)) yield* textsOfValue(Object.entries(value));
}

/** Every text that a snapshot would hold. A request's pieces come in pairs, since a cut may fall inside a key. */
export function* textsOf({ wire, ...rest }: ConversationData): Generator<string> {
  yield* textsOfValue([rest, wire.exchanges, wire.rpc]);
  yield* pieceTextsAndPairs(wire.pieces);
}

export function maskConversation(data: ConversationData, mask: Mask): ConversationData {
  const changes = (texts: Iterable<string>) => {
    for (const text of texts) if (mask(text) !== text) return true;
    return false;
  };
  if (!changes(textsOf(data))) return data;
  const { wire, ...rest } = data;
  const maskedMessageIds = new Set(
    data.messages.filter((message) => changes(textsOfValue(message))).map(({ id }) => id),
  );
  return { ...mapStrings(rest, mask), wire: maskWire(wire, mask, maskedMessageIds) };
}

function maskWire(
  { exchanges, pieces, rpc }: WireRecord,
  mask: Mask,
  maskedMessageIds: Set<string>,
): WireRecord {
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  const kept = new Map<string, Piece>();
  const keep = (id: string): void => {
    const piece = kept.has(id) ? undefined : byId.get(id);
    if (piece) kept.set(id, piece);
    if (piece && "parts" in piece) piece.parts.forEach(keep);
  };
  const maskBody = (bodyId: string): string => {
    const body = joinPieces(bodyId, (id) => byId.get(id));
    const clean = mask(body);
    const split = clean === body ? { bodyId, pieces: [] } : splitBody(clean);
    for (const piece of split.pieces) byId.set(piece.id, piece);
    keep(split.bodyId);
    return split.bodyId;
  };
  const cleaned = exchanges.map((exchange) => ({
    ...mapStrings(exchange, mask),
    bodyId: maskBody(exchange.bodyId),
    ...(maskedMessageIds.has(exchange.messageId) && { response: RESPONSE_LEFT_OUT, arrivals: [] }),
  }));
  return { exchanges: cleaned, pieces: [...kept.values()], rpc: mapStrings(rpc, mask) };
}

/** Each text piece, and each two that are adjacent in some request, found without rebuilding any request. */
function* pieceTextsAndPairs(pieces: readonly Piece[]): Generator<string> {
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  const endOf = (id: string | undefined, side: 0 | -1) => {
    let piece = byId.get(id ?? "");
    while (piece && "parts" in piece) piece = byId.get(piece.parts.at(side) ?? "");
    return piece;
  };
  const seen = new Set<string>();
  for (const piece of pieces) {
    if ("text" in piece) yield piece.text;
    else
      for (const [at, id] of piece.parts.slice(1).entries()) {
        const [left, right] = [endOf(piece.parts[at], -1), endOf(id, 0)];
        const pair = `${left?.id} ${right?.id}`;
        if (left && right && !seen.has(pair))
          yield left.text.slice(-LONGEST_KEY) + right.text.slice(0, LONGEST_KEY);
        seen.add(pair);
      }
  }
}
