import type { Message } from "../agent/message.ts";
import type { ConversationData } from "./conversation.ts";

/** The messages from the root to the conversation's leaf. */
export function openBranch({ conversation, messages }: ConversationData): Message[] {
  const branch: Message[] = [];
  let wanted = conversation.leafId;
  for (const message of messages.toReversed()) {
    if (message.id !== wanted) continue;
    branch.push(message);
    wanted = message.parentId;
  }
  return branch.reverse();
}
