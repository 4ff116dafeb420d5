import { objectsIn } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { Exchange, Piece } from "../../wire/exchange.ts";
import type { Literal } from "./literals.ts";

/** A request and its answer as they were recorded. It may still hold credentials. */
export interface Traffic extends Partial<
  Pick<
    Exchange,
    "id" | "url" | "requestHeaders" | "status" | "responseHeaders" | "startedAt" | "endedAt" | "arrivals"
  >
> {
  /** The request's body, where the capture has it as it was sent. */
  body?: string;
  /** In its place, from a capture that has it in pieces. */
  split?: { bodyId: string; pieceOf(id: string): Piece | undefined };
  /** Server-sent events or one JSON body; empty if the capture has none. */
  response: string;
  /** The response is known to have a gap. */
  responseElided?: boolean;
  /** The side that closed the connection before the response had ended. */
  brokenBy?: "agent" | "upstream";
  /** Milliseconds from the start to the first byte. */
  waitMs?: number;
}

/** What an importer finds: a history in the shape of a request, with its traffic if that was recorded. */
export interface Capture {
  /** In the shape of any API's request. */
  request: JsonObject;
  /** Parts of the request are missing from the file. */
  requestElided?: boolean;
  /** Set when `request` leaves out the middle of a history that it shares with the exchange of the id `after`. */
  abridged?: { after: string; whole(): Capture | undefined };
  traffic?: Traffic;
}

export interface Source {
  /** Without a byte-order mark, and with line feeds only. */
  text: string;
  /** The whole text as JSON, or else every literal that starts a line. Read on first use. */
  literals(): Literal[];
}

/** The objects of a JSON Lines file, or of the same as one list. */
export function recordsOf(source: Source): JsonObject[] {
  return objectsIn(source.literals().flatMap(({ value }) => value));
}

export interface Importer<Found = Capture> {
  /** Stable and kebab-case. */
  format: string;
  /** Tells the user where a conversation came from. */
  label: string;
  /** It finds its own way through the text, and reports what is damaged in it. */
  isLog?: boolean;
  /**
   * Gives nothing for a source in another format. What it gives is taken one at a time, so a generator
   * need not hold it all. `omit` tells the user of something left out.
   */
  read(source: Source, omit: (sentence: string) => void): Iterable<Found>;
}
