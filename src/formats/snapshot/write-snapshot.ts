import { imageSharer } from "../../wire/shared-images.ts";
import type { ConversationData } from "../conversation.ts";
import { openBranch } from "../open-branch.ts";
import { type Snapshot, SNAPSHOT_VERSION } from "./snapshot-schema.ts";

export function writeSnapshot(data: ConversationData): Snapshot {
  const { leafId: _impliedByMessages, ...conversation } = data.conversation;
  const messages = openBranch(data);
  const open = new Set(messages);
  const otherMessages = data.messages.filter((message) => !open.has(message));
  return {
    format: "wireloupe",
    version: SNAPSHOT_VERSION,
    messages,
    ...(otherMessages.length > 0 && { otherMessages, order: data.messages.map(({ id }) => id) }),
    conversation,
    setups: data.setups,
    wire: { ...data.wire, pieces: data.wire.pieces.map(imageSharer(() => data.messages)) },
  };
}
