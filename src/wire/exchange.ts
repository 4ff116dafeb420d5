import type { Failure } from "../agent/failure.ts";
import type { RpcTraffic } from "../agent/tool.ts";

/**
 * A content-addressed part of a request body: literal text, or other pieces joined. Successive
 * requests share their history's pieces, so the record grows with the turns and not their square.
 */
export type Piece = { id: string; text: string; image?: ImagePlace } | { id: string; parts: string[] };

/** Only on a stored piece, whose text is the data of this image: a message, and which of its images from 0. */
export interface ImagePlace {
  messageId: string;
  index: number;
}

/** One request to a model and its answer. A retried turn has several. */
export interface Exchange {
  id: string;
  /** The assistant message of its turn. */
  messageId: string;
  /** Epoch milliseconds; absent in a capture that has no clock. */
  startedAt?: number;
  endedAt?: number;
  url: string;
  requestHeaders: Record<string, string>;
  /** The piece that rebuilds the body byte for byte. */
  bodyId: string;
  status?: number;
  responseHeaders?: Record<string, string>;
  response: string;
  /** Pairs, flattened: milliseconds since the start, then the response's length at that time. */
  arrivals: number[];
  failure?: Failure;
}

/** One MCP message that a tool call caused. */
export interface RpcRecord extends RpcTraffic {
  id: string;
  /** The assistant message that made the call. */
  messageId: string;
  toolCallId: string;
  at: number;
}

export interface WireRecord {
  exchanges: Exchange[];
  pieces: Piece[];
  rpc: RpcRecord[];
}
