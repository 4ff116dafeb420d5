import * as v from "valibot";
import type { Failure, Notice } from "../../agent/failure.ts";
import type { Compaction, Environment, Message, Turn } from "../../agent/message.ts";
import type { ModelIdentity, Usage } from "../../agent/model.ts";
import { type Entries, id, instant, optionalNumber, optionalText, recordOf, text } from "./entries.ts";
import { partSchema } from "./part.ts";
import { mode, protocolName } from "./settings.ts";

export const failureSchema = v.object({
  code: text,
  message: text,
  remedy: text,
  command: optionalText,
  detail: optionalText,
  contextLimit: optionalNumber,
} satisfies Entries<Failure>);

export const fileChanges = recordOf(v.nullable(text));

const usage = v.object({
  inputTokens: v.number(),
  outputTokens: v.number(),
  cacheReadTokens: optionalNumber,
  reasoningTokens: optionalNumber,
  cost: optionalNumber,
  prefillTokensPerSecond: optionalNumber,
  decodeTokensPerSecond: optionalNumber,
} satisfies Entries<Usage>);

const compaction = v.object({
  keepFromId: optionalText,
  shortenBeforeId: optionalText,
  tokensBefore: v.number(),
  tokensAfter: v.number(),
} satisfies Entries<Compaction>);

const turn = v.object({
  protocol: protocolName,
  model: v.object({ id: text, source: text } satisfies Entries<ModelIdentity>),
  finishReason: v.picklist(["stop", "tool-calls", "max-tokens", "content-filter", "aborted", "error"]),
  runId: optionalText,
  setupId: optionalText,
  rawText: optionalText,
  droppedText: optionalText,
  closing: v.optional(v.picklist(["completion", "plan"])),
  usage: v.optional(usage),
  estimate: v.optional(v.object({ inputTokens: v.number(), outputTokens: v.number() })),
  timing: v.optional(v.object({ startedAt: instant, firstTokenAt: v.optional(instant), endedAt: instant })),
  contextLimit: optionalNumber,
  compaction: v.optional(compaction),
  notices: v.optional(
    v.array(v.object({ code: text, message: text, until: optionalNumber } satisfies Entries<Notice>)),
  ),
  failure: v.optional(failureSchema),
} satisfies Entries<Turn>);

const environment = v.object({
  time: text,
  mode,
  contextTokens: optionalNumber,
  contextLimit: optionalNumber,
  files: v.optional(v.array(text)),
} satisfies Entries<Environment>);

export const messageSchema = v.object({
  id,
  role: v.picklist(["user", "assistant", "tool"]),
  content: v.array(partSchema),
  createdAt: instant,
  parentId: optionalText,
  environment: v.optional(environment),
  turn: v.optional(turn),
  fileChanges: v.optional(fileChanges),
} satisfies Entries<Message>);
