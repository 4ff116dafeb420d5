import * as v from "valibot";
import type { Checkpoint, Conversation, RunEnding } from "../conversation.ts";
import { type Entries, id, instant, optionalFlag, optionalText, text } from "./entries.ts";
import { failureSchema, fileChanges } from "./message.ts";
import { settingsSchema } from "./settings.ts";

const checkpoint = v.object({
  id,
  name: text,
  messageId: id,
  settings: settingsSchema,
  pendingFiles: v.optional(fileChanges),
  createdAt: instant,
} satisfies Entries<Checkpoint>);

const runEnding = v.object({
  status: v.picklist(["completed", "aborted", "failed", "interrupted"]),
  messageId: optionalText,
  failure: v.optional(failureSchema),
} satisfies Entries<RunEnding>);

export const conversationSchema = v.object({
  id,
  title: text,
  createdAt: instant,
  updatedAt: instant,
  pinned: optionalFlag,
  leafId: optionalText,
  settings: settingsSchema,
  draft: optionalText,
  checkpoints: v.array(checkpoint),
  pendingFiles: v.optional(fileChanges),
  lastRun: v.optional(runEnding),
  origin: v.optional(v.object({ format: text, label: optionalText, omissions: v.array(text) })),
} satisfies Entries<Conversation>);
