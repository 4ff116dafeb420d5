import * as v from "valibot";
import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { unlessThrown } from "../../agent/unless-thrown.ts";
import type { Piece } from "../../wire/exchange.ts";
import { joinPieces } from "../../wire/pieces.ts";
import { type LineOf, RECORDING_VERSION, recordingLineSchema } from "./recording-line.ts";

/** What a recording holds of one request and its answer, so far. */
export interface RecordedExchange {
  /** From 1. */
  number: number;
  request: Omit<LineOf<"request">, "pieces">;
  response?: LineOf<"response">;
  data: LineOf<"data">[];
  end?: LineOf<"end">;
}

/** Gathers the lines of a recording into exchanges, from a file or as they are written. */
export class RecordingReader {
  readonly exchanges = new Map<string, RecordedExchange>();
  /** The number of lines that could not be read. */
  damaged = 0;
  readonly #pieces = new Map<string, { piece: Piece; size: number }>();

  /** Takes a parsed line, and gives the exchange that it changed. Throws for a recording of a later version. */
  read(value: unknown): RecordedExchange | undefined {
    const { success, output: line } = v.safeParse(recordingLineSchema, value);
    if (!success) {
      this.damaged++;
      return undefined;
    }
    if (line.type === "start") return checkVersion(line.version);
    const exchange = this.exchanges.get(line.id);
    if (line.type === "request") return exchange ? undefined : this.#begin(line);
    if (!exchange || exchange.end) return undefined;
    if (line.type === "data") exchange.data.push(line);
    else if (line.type === "response") exchange.response = line;
    else exchange.end = line;
    return exchange;
  }

  readonly pieceOf = (id: string): Piece | undefined => this.#pieces.get(id)?.piece;

  /** The length of a request's body, which is known without building it. */
  sizeOf({ request }: RecordedExchange): number {
    return this.#pieces.get(request.bodyId ?? "")?.size ?? 0;
  }

  /** Undefined if it was not kept, or if a line with a piece of it is damaged. */
  bodyOf({ request: { bodyId } }: RecordedExchange): string | undefined {
    if (bodyId === undefined) return undefined;
    return unlessThrown(() => joinPieces(bodyId, this.pieceOf));
  }

  #begin({ pieces = [], ...request }: LineOf<"request">): RecordedExchange {
    for (const piece of pieces) {
      if (this.#pieces.has(piece.id)) continue;
      // A part counts for at least one, since joining empty pieces takes time too.
      const sizes =
        "text" in piece ? [piece.text.length || 1] : piece.parts.map((id) => this.#pieces.get(id)?.size);
      const size = sizes.reduce((sum: number, part) => sum + (part ?? NaN), 0);
      if (size > 0) this.#pieces.set(piece.id, { piece, size });
    }
    const exchange = { number: this.exchanges.size + 1, request, data: [] };
    this.exchanges.set(request.id, exchange);
    return exchange;
  }
}

function checkVersion(version: number): undefined {
  if (version <= RECORDING_VERSION) return;
  throw new FailureError({
    code: "newer-version",
    message: say`This recording was made by a later release of Wireloupe.`,
    remedy: say`Open it with the release that made it.`,
  });
}
