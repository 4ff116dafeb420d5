import { newId } from "../../agent/id.ts";
import type { ConversationData } from "../conversation.ts";
import { titleOf } from "../title-of.ts";
import { cannedTools } from "./canned-tools.ts";
import type { Importer } from "./capture.ts";
import type { MessageBuilder } from "./message-builder.ts";
import { omissionsOf } from "./omissions-of.ts";

/** It names no model: the user continues with one of their own, and nothing goes to the capture's address. */
export function toConversation(
  builder: MessageBuilder,
  { format, label }: Pick<Importer, "format" | "label">,
  omissions: string[],
): ConversationData {
  const now = Date.now();
  const { thread, messages, setups, exchanges } = builder.catchUp(now);
  const { settings, tools } = builder.setupAfter(thread.leaf, thread.setup);
  // A forced tool was meant for one request. Kept, it would be forced on every turn from here on.
  const { toolChoice: _forced, ...kept } = settings;
  return {
    conversation: {
      id: newId(),
      title: thread.title ?? titleOf(messages),
      createdAt: messages[0]?.createdAt ?? now,
      updatedAt: now,
      leafId: builder.idOf(thread.leaf),
      settings: { ...kept, userTools: cannedTools(tools, messages) },
      checkpoints: [],
      origin: {
        format,
        label,
        omissions: [...omissions, ...omissionsOf(thread)],
        ...(thread.role && { role: thread.role }),
      },
    },
    messages: [...messages],
    setups: setups.all(),
    wire: { exchanges: [...exchanges], pieces: [...thread.pieces.values()], rpc: [] },
  };
}
