import { newId } from "../../agent/id.ts";
import { FUNCTION_CALLING } from "../../protocols/catalogue.ts";
import type { ConversationData } from "../conversation.ts";
import { titleOf } from "../title-of.ts";
import { cannedTools } from "./canned-tools.ts";
import type { Importer } from "./capture.ts";
import { MessageBuilder } from "./message-builder.ts";
import { omissionsOf } from "./omissions-of.ts";
import type { Thread } from "./thread.ts";
import { toWire } from "./to-wire.ts";

/** It names no model: the user continues with one of their own, and nothing goes to the capture's address. */
export function toConversation(
  thread: Thread,
  { format, label }: Importer,
  omissions: string[],
): ConversationData {
  const now = Date.now();
  const builder = new MessageBuilder(thread, now);
  const { messages, setups, exchanges } = builder;
  const last = thread.leaf && { ...thread.leaf, setup: thread.setup };
  const { settings, tools } = setups.of(thread.setup, last ? builder.protocolOf(last) : FUNCTION_CALLING);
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
    messages,
    setups: setups.all(),
    wire: toWire(exchanges),
  };
}
