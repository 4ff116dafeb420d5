import { clip } from "../../agent/clip.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import { outputText } from "../../agent/model-text.ts";
import type { LoadedConversation } from "./loaded-conversation.ts";

/** Messages that follow each other with no fork between them. */
export interface BranchStretch {
  firstId: string;
  role: Message["role"];
  /** How its first message begins, and its last if that is another. */
  start: string;
  end?: string;
  length: number;
  /** How many forks were left by a side way to get here. */
  depth: number;
  isOpen: boolean;
  /** The names of the points in it. */
  points: string[];
}

const GIST_LENGTH = 80;

/** The whole tree as an outline. At a fork, the side ways come first and the way last taken goes on below them. */
export function branchMap(conversation: LoadedConversation): BranchStretch[] {
  const { tree, header } = conversation;
  const open = new Set(conversation.branch().map(({ id }) => id));
  const taken = conversation.takenIds();
  const stretches: BranchStretch[] = [];
  const waiting: { first: Message; depth: number }[] = [];

  function addWaysFrom(parentId: string | undefined, depth: number): void {
    const main = tree.childTaken(parentId, taken);
    const others = tree.childrenOf(parentId).filter((child) => child !== main);
    if (main) waiting.push({ first: main, depth });
    for (const first of others.reverse()) waiting.push({ first, depth: depth + 1 });
  }

  addWaysFrom(undefined, 0);
  for (let next; (next = waiting.pop());) {
    const { first, depth } = next;
    const ids = new Set([first.id]);
    let last = first;
    // The open branch may end before its messages do, and that shows as a break.
    for (let children; last.id !== header.leafId && (children = tree.childrenOf(last.id)).length === 1;)
      ids.add((last = children[0]!).id);
    stretches.push({
      firstId: first.id,
      role: first.role,
      start: gistOf(first),
      end: last === first ? undefined : gistOf(last),
      length: ids.size,
      depth,
      isOpen: open.has(first.id),
      points: header.checkpoints.filter(({ messageId }) => ids.has(messageId)).map(({ name }) => name),
    });
    addWaysFrom(last.id, depth);
  }
  return stretches;
}

function gistOf(message: Message): string {
  const [result] = partsOf(message, "tool-result");
  const names = [
    ...partsOf(message, "tool-call").map(({ toolName }) => toolName),
    ...partsOf(message, "file").map(({ name }) => name),
  ];
  const text = result
    ? `${result.toolName}: ${outputText(result.output)}`
    : textOf(message).trim() || names.join(", ");
  return clip(text, GIST_LENGTH).replace(/\s+/g, " ");
}
