import type { Message } from "../agent/message.ts";
import type { Setup } from "../agent/settings.ts";
import { definitionOf, type ToolDefinition } from "../agent/tool.ts";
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

/** What the last turn of the open branch ran with. */
export function lastSetup(data: ConversationData): Setup | undefined {
  const setupId = openBranch(data).findLast(({ turn }) => turn?.setupId)?.turn?.setupId;
  return data.setups.find(({ id }) => id === setupId);
}

/** The tools of that turn. A capture that lists none has only the canned ones, made from its calls. */
export function lastTools(data: ConversationData): ToolDefinition[] {
  const offered = lastSetup(data)?.tools ?? [];
  return offered.length > 0 ? offered : data.conversation.settings.userTools.map(definitionOf);
}
