import type { Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { damaged } from "./damaged.ts";
import type { Snapshot } from "./snapshot-schema.ts";

/** Every message of a snapshot, parents first. Refuses what is not a tree. */
export function messageTree({ messages, otherMessages = [], order = [] }: Snapshot): Message[] {
  // The open branch is a chain by definition, so a file written by hand may leave its links out.
  const branch = messages.map((message, at): Message => {
    const parentId = message.parentId ?? messages[at - 1]?.id;
    return parentId === undefined ? message : { ...message, parentId };
  });
  const byId = indexById([...branch, ...otherMessages]);
  const listed = order.flatMap((id) => byId.get(id) ?? []);
  const sorted = parentsFirst([...listed, ...byId.values()], byId);
  const stray = branch.find((message, at) => message.parentId !== branch[at - 1]?.id);
  if (stray) throw damaged(say`The snapshot is damaged: message ${stray.id} does not follow its parent.`);
  return sorted;
}

export function indexById<Item extends { id: string }>(items: readonly Item[]): Map<string, Item> {
  const byId = new Map<string, Item>();
  for (const item of items) {
    if (byId.has(item.id)) throw damaged(say`The snapshot is damaged: the id ${item.id} is used twice.`);
    byId.set(item.id, item);
  }
  return byId;
}

function parentsFirst(messages: Message[], byId: Map<string, Message>): Message[] {
  const placed = new Set<Message>();
  for (const start of messages) {
    const lineage = new Set<Message>();
    for (
      let message: Message | undefined = start;
      message && !placed.has(message);
      message = parentOf(message, byId)
    ) {
      if (lineage.has(message))
        throw damaged(say`The snapshot is damaged: message ${message.id} is its own ancestor, in a cycle.`);
      lineage.add(message);
    }
    for (const message of [...lineage].reverse()) placed.add(message);
  }
  return [...placed];
}

function parentOf({ id, parentId }: Message, byId: Map<string, Message>): Message | undefined {
  if (parentId === undefined) return undefined;
  const parent = byId.get(parentId);
  if (!parent)
    throw damaged(say`The snapshot is damaged: the parent ${parentId} of message ${id} is missing.`);
  return parent;
}
