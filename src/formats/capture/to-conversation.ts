import { newId } from "../../agent/id.ts";
import type { ConversationData } from "../conversation.ts";
import { titleOf } from "../title-of.ts";
import { cannedTools } from "./canned-tools.ts";
import type { Importer } from "./capture.ts";
import type { MessageBuilder } from "./message-builder.ts";
import { omissionsOf } from "./omissions-of.ts";
import { keepUnanswered } from "./unanswered-request.ts";

/** It names no model: the user continues with one of their own, and nothing goes to the capture's address. */
export function toConversation(
  builder: MessageBuilder,
  { format, label }: Pick<Importer, "format" | "label">,
  omissions: string[],
): ConversationData {
  const now = Date.now();
  const { thread, messages, setups, exchanges } = builder.catchUp(now);
  const { id: setupId, settings, tools } = builder.setupAfter(thread.leaf, thread.setup);
  // A forced tool was meant for one request. Kept, it would be forced on every turn from here on.
  const { toolChoice: _forced, ...kept } = settings;
  const leafId = builder.idOf(thread.leaf);
  const unanswered = thread.unanswered && keepUnanswered(thread.unanswered, messages, leafId);
  const pieces = new Map(thread.pieces);
  for (const piece of unanswered?.pieces ?? []) pieces.set(piece.id, piece);
  return {
    conversation: {
      id: newId(),
      title: thread.title ?? titleOf(messages),
      createdAt: messages[0]?.createdAt ?? now,
      updatedAt: now,
      leafId,
      settings: { ...kept, userTools: cannedTools(tools, messages) },
      checkpoints: [],
      origin: {
        format,
        label,
        omissions: [...omissions, ...omissionsOf(thread)],
        ...(thread.role && { role: thread.role }),
        setupId,
        ...(unanswered && { unanswered: unanswered.place }),
      },
    },
    messages: [...messages],
    setups: setups.all(),
    wire: { exchanges: exchanges.concat(unanswered?.exchange ?? []), pieces: [...pieces.values()], rpc: [] },
  };
}
