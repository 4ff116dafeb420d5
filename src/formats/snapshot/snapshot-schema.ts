import * as v from "valibot";
import { conversationSchema } from "../schemas/conversation.ts";
import { messageSchema } from "../schemas/message.ts";
import { setupSchema } from "../schemas/settings.ts";
import { id } from "../schemas/values.ts";
import { wireSchema } from "../schemas/wire.ts";

export const SNAPSHOT_VERSION = 1;

export const snapshotSchema = v.object({
  format: v.literal("wireloupe"),
  version: v.literal(SNAPSHOT_VERSION),
  messages: v.pipe(v.array(messageSchema), v.description("The open branch, first message first.")),
  otherMessages: v.optional(
    v.pipe(v.array(messageSchema), v.description("The other branches, parents before their children.")),
  ),
  order: v.optional(
    v.pipe(v.array(id), v.description("Every message's id, in the order in which they were added.")),
  ),
  conversation: v.optional(v.omit(conversationSchema, ["leafId"])),
  setups: v.optional(
    v.pipe(v.array(setupSchema), v.description("The settings and tool definitions that turns refer to.")),
  ),
  wire: v.optional(wireSchema),
});

export type Snapshot = v.InferOutput<typeof snapshotSchema>;
