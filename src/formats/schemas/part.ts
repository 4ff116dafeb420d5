import * as v from "valibot";
import {
  figure,
  anything,
  instant,
  jsonObject,
  optionalFlag,
  optionalNumber,
  optionalText,
  text,
} from "./values.ts";

const mistake = v.object({
  kind: v.picklist([
    "unknown-tool",
    "unreadable-arguments",
    "missing-parameter",
    "unknown-parameter",
    "wrong-type",
    "invalid-value",
    "cut-off",
    "other-dialect",
  ]),
  message: text,
  parameter: optionalText,
});

const repair = v.object({
  kind: v.picklist([
    "json-syntax",
    "coerced-value",
    "other-dialect",
    "direct-mcp-tag",
    "fenced-call",
    "unclosed-tag",
  ]),
  message: text,
  dialect: optionalText,
});

const toolCall = v.object({
  type: v.literal("tool-call"),
  toolCallId: text,
  toolName: text,
  input: anything,
  server: optionalText,
  rawInput: optionalText,
  repairs: v.optional(v.array(repair)),
  mistake: v.optional(mistake),
  extra: v.optional(jsonObject),
});

const attachment = v.variant("type", [
  v.object({ type: v.picklist(["image", "audio", "blob"]), mediaType: text, data: text, name: optionalText }),
  v.object({ type: v.literal("link"), uri: text, name: optionalText, description: optionalText }),
  v.object({ type: v.literal("structured"), value: anything }),
]);

const toolResult = v.object({
  type: v.literal("tool-result"),
  toolCallId: text,
  toolName: text,
  output: anything,
  isError: v.boolean(),
  outcome: v.optional(v.picklist(["ran", "refused", "denied", "skipped", "cancelled", "unknown"])),
  source: v.optional(v.picklist(["canned", "edited"])),
  attachments: v.optional(v.array(attachment)),
  cappedAt: optionalNumber,
  editedInput: v.optional(v.unknown()),
  tellsOfEdit: optionalFlag,
  timing: v.optional(v.object({ askedAt: v.optional(instant), startedAt: instant, endedAt: instant })),
});

const note = v.variant("kind", [
  v.object({ type: v.literal("note"), kind: v.literal("completion-required"), toolNames: v.array(text) }),
  v.object({ type: v.literal("note"), kind: v.literal("resumed"), idleMs: figure }),
  v.object({ type: v.literal("note"), kind: v.literal("context"), text }),
]);

export const partSchema = v.variant("type", [
  v.object({ type: v.literal("text"), text }),
  v.object({
    type: v.literal("reasoning"),
    text,
    field: v.optional(v.picklist(["reasoning_content", "reasoning"])),
    details: v.optional(v.array(jsonObject)),
  }),
  v.object({
    type: v.literal("image"),
    mediaType: text,
    data: text,
    name: optionalText,
  }),
  v.object({ type: v.literal("file"), name: text, text }),
  note,
  toolCall,
  toolResult,
]);
