import * as v from "valibot";
import type { Agree } from "../../agent/schema-drift.ts";
import type { WireRecord } from "../../wire/exchange.ts";
import { failureSchema } from "./message.ts";
import { figure, anything, id, instant, optionalNumber, recordOf, text } from "./values.ts";

const headers = recordOf(text);

export const exchangeSchema = v.object({
  id,
  messageId: id,
  startedAt: v.optional(instant),
  endedAt: v.optional(instant),
  url: text,
  requestHeaders: headers,
  bodyId: id,
  status: optionalNumber,
  responseHeaders: v.optional(headers),
  response: text,
  arrivals: v.array(figure),
  failure: v.optional(failureSchema),
});

const imagePlace = v.object({ messageId: id, index: figure });

export const pieceSchema = v.union([
  v.object({ id, text, image: v.optional(imagePlace) }),
  v.object({ id, parts: v.array(id) }),
]);

export const rpcSchema = v.object({
  id,
  messageId: id,
  toolCallId: text,
  at: instant,
  server: text,
  direction: v.picklist(["sent", "received"]),
  message: anything,
});

export const wireSchema = v.object({
  exchanges: v.array(exchangeSchema),
  pieces: v.array(pieceSchema),
  rpc: v.array(rpcSchema),
});
true satisfies Agree<WireRecord, typeof wireSchema>;
