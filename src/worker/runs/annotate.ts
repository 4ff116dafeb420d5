import type { Message } from "../../agent/message.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";

/** Adds what only the page knows to a message about to join the open branch: the mode and the workspace. */
export function annotate(conversation: LoadedConversation, message: Message): void {
  if (!message.environment) return;
  const { settings, pendingFiles } = conversation.header;
  const files = [...conversation.workspace.files().keys()].sort();
  const listed =
    conversation.branch().findLast((earlier) => earlier.environment?.files)?.environment?.files ?? [];
  const changed = files.length !== listed.length || files.some((path, index) => path !== listed[index]);
  message.environment = { ...message.environment, mode: settings.mode, ...(changed && { files }) };
  if (pendingFiles) message.fileChanges = pendingFiles;
}
