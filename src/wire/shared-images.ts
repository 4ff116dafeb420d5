// An image is in its message, and again in the body of each request that showed it. In the database and in a
// snapshot, the body's piece only says which image it is.
import type { Message } from "../agent/message.ts";
import type { ImagePlace, Piece } from "./exchange.ts";

export const BASE64 = /[A-Za-z0-9+/=]+/y;
export const MIN_IMAGE = 256;

/** What stands in the request for a reader that knows no `image`, such as release 0.1. */
const STAND_IN = "[the image is kept in its message]";

type Messages = () => readonly Message[];

/** Gives a piece as it is stored. */
export function imageSharer(messages: Messages): (piece: Piece) => Piece {
  const find = imageFinder(messages);
  return (piece) => {
    const image = find(piece)?.place;
    return image ? { id: piece.id, text: STAND_IN, image } : piece;
  };
}

/** Gives a piece as it is held in memory. Its text was a slice, which would keep its whole request there. */
export function pieceDetacher(messages: Messages): (piece: Piece) => Piece {
  const find = imageFinder(messages);
  return (piece) => {
    const text = find(piece)?.data;
    return text ? { id: piece.id, text } : structuredClone(piece);
  };
}

/** The inverse of `imageSharer`. A piece whose message is gone keeps its stand-in. */
export function withImages(pieces: readonly Piece[], messages: readonly Message[]): Piece[] {
  const byId = new Map(messages.map((message) => [message.id, message]));
  return pieces.map((piece) => {
    if (!("image" in piece) || !piece.image) return piece;
    const message = byId.get(piece.image.messageId);
    return { id: piece.id, text: (message && imagesOf(message)[piece.image.index]) ?? piece.text };
  });
}

/** The messages are gone through once, and only if a piece could be an image. */
function imageFinder(messages: Messages) {
  let images: Map<string, { data: string; place: ImagePlace }> | undefined;
  return (piece: Piece) => {
    if (!("text" in piece) || !mayBeImage(piece.text)) return undefined;
    images ??= new Map(
      messages().flatMap((message) =>
        imagesOf(message).map(
          (data, index) => [data, { data, place: { messageId: message.id, index } }] as const,
        ),
      ),
    );
    return images.get(piece.text);
  };
}

/** Whether a piece could be an image's data. Its start tells, however long it is. */
export function mayBeImage(text: string): boolean {
  BASE64.lastIndex = 0;
  return BASE64.test(text.slice(0, MIN_IMAGE)) && BASE64.lastIndex === MIN_IMAGE;
}

function imagesOf({ content }: Message): string[] {
  return content.flatMap((part) => {
    const held = part.type === "tool-result" ? (part.attachments ?? []) : [part];
    return held.flatMap((item) => (item.type === "image" ? [item.data] : []));
  });
}
