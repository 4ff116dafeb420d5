import type { Message } from "../../agent/message.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";

/** The open branch's last turn, if it failed or is empty. Going on then means trying that turn again. */
export function spoiltTurn(conversation: LoadedConversation): Message | undefined {
  const last = conversation.branch().findLast((message) => message.role !== "tool");
  return last?.turn && (last.turn.failure !== undefined || last.content.length === 0) ? last : undefined;
}
