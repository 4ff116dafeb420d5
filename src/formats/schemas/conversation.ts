import * as v from "valibot";
import type { Agree } from "../../agent/schema-drift.ts";
import type { Conversation } from "../conversation.ts";
import { failureSchema, fileChanges } from "./message.ts";
import { settingsSchema } from "./settings.ts";
import { id, instant, optionalFlag, optionalText, text } from "./values.ts";

const checkpoint = v.object({
  id,
  name: text,
  messageId: id,
  settings: settingsSchema,
  pendingFiles: v.optional(fileChanges),
  createdAt: instant,
});

const runEnding = v.object({
  status: v.picklist(["completed", "aborted", "failed", "interrupted"]),
  messageId: optionalText,
  failure: v.optional(failureSchema),
});

export const conversationSchema = v.object({
  id,
  title: text,
  createdAt: instant,
  updatedAt: instant,
  pinned: optionalFlag,
  deletedAt: v.optional(instant),
  kept: optionalFlag,
  leafId: optionalText,
  takenIds: v.optional(v.array(text)),
  settings: settingsSchema,
  draft: optionalText,
  checkpoints: v.array(checkpoint),
  pendingFiles: v.optional(fileChanges),
  lastRun: v.optional(runEnding),
  origin: v.optional(
    v.object({
      format: text,
      label: optionalText,
      omissions: v.array(text),
      role: v.optional(v.picklist(["sub-agent", "side-request"])),
      setupId: optionalText,
      unanswered: v.optional(v.object({ messageId: id, afterId: id })),
    }),
  ),
  servers: v.optional(v.array(v.object({ name: text, url: text, bridged: optionalFlag }))),
});
true satisfies Agree<Conversation, typeof conversationSchema>;
