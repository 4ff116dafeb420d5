import * as v from "valibot";
import type { Message } from "../../agent/message.ts";
import type { Agree } from "../../agent/schema-drift.ts";
import { partSchema } from "./part.ts";
import { callFormat, mode } from "./settings.ts";
import { figure, id, instant, jsonObject, optionalNumber, optionalText, recordOf, text } from "./values.ts";

export const failureSchema = v.object({
  code: text,
  message: text,
  remedy: text,
  command: optionalText,
  detail: optionalText,
  contextLimit: optionalNumber,
});

export const fileChanges = recordOf(v.nullable(text));

const usage = v.object({
  inputTokens: figure,
  outputTokens: figure,
  cacheReadTokens: optionalNumber,
  cacheWriteTokens: optionalNumber,
  reasoningTokens: optionalNumber,
  cost: optionalNumber,
  prefillTokensPerSecond: optionalNumber,
  decodeTokensPerSecond: optionalNumber,
});

const compaction = v.object({
  keepFromId: optionalText,
  shortenBeforeId: optionalText,
  tokensBefore: figure,
  tokensAfter: figure,
});

const turn = v.object({
  ...callFormat,
  model: v.object({ id: text, source: text }),
  finishReason: v.picklist(["stop", "tool-calls", "max-tokens", "content-filter", "aborted", "error"]),
  runId: optionalText,
  setupId: optionalText,
  rawText: optionalText,
  droppedText: optionalText,
  closing: v.optional(v.picklist(["completion", "plan"])),
  verbatim: v.optional(v.object({ prefix: text, items: v.array(jsonObject), hasReasoning: v.boolean() })),
  constrained: v.optional(v.boolean()),
  editedRequest: v.optional(v.boolean()),
  oneOff: v.optional(v.boolean()),
  usage: v.optional(usage),
  estimate: v.optional(v.object({ inputTokens: figure, outputTokens: figure })),
  timing: v.optional(v.object({ startedAt: instant, firstTokenAt: v.optional(instant), endedAt: instant })),
  contextLimit: optionalNumber,
  compaction: v.optional(compaction),
  notices: v.optional(v.array(v.object({ code: text, message: text, until: optionalNumber }))),
  failure: v.optional(failureSchema),
});

const environment = v.object({
  time: text,
  mode,
  contextTokens: optionalNumber,
  contextLimit: optionalNumber,
  files: v.optional(v.array(text)),
});

export const messageSchema = v.object({
  id,
  role: v.picklist(["user", "assistant", "tool"]),
  content: v.array(partSchema),
  createdAt: instant,
  parentId: optionalText,
  environment: v.optional(environment),
  turn: v.optional(turn),
  fileChanges: v.optional(fileChanges),
  edited: v.optional(v.boolean()),
});
true satisfies Agree<Message, typeof messageSchema>;
