import { say } from "../../agent/say.ts";
import type { Node, Thread } from "./thread.ts";

const MAX_LISTED_TYPES = 5;

/** A reply that the capture has only a part of, and that no later request repeats. */
export function isPartial({ exchanges, awaitsEcho }: Node): boolean {
  return awaitsEcho && exchanges.at(-1)?.reply.partial === true;
}

/** What a conversation lacks, compared with what the other agent had. */
export function omissionsOf({ nodes, gaps }: Thread): string[] {
  const { elidedRequests, unansweredRequests, unjoinedRequests, rewrittenRequests, unreadableEntries } = gaps;
  const partial = nodes.flatMap(({ exchanges }) => exchanges).filter(({ reply }) => reply.partial).length;
  const skipped = nodes.flatMap(({ message }) => message.skipped);
  const types = [...new Set(skipped)].slice(0, MAX_LISTED_TYPES).map((type) => type.slice(0, 40));
  const rows: [count: number, sentence: string][] = [
    [
      elidedRequests,
      say`Requests with parts cut or left out in the capture: ${elidedRequests}. A text that was cut ends in “…”.`,
    ],
    [
      partial,
      say`Responses that the capture has only a part of: ${partial}. Where a later request repeats the reply, that copy is used.`,
    ],
    [unansweredRequests, say`Requests with no response in the capture: ${unansweredRequests}.`],
    [
      unjoinedRequests,
      say`Requests that go on from messages which the provider had stored, and which the capture lacks: ${unjoinedRequests}.`,
    ],
    [
      rewrittenRequests,
      say`Requests in which the agent had changed or dropped earlier messages: ${rewrittenRequests}. Each message is shown as it was first sent, and a turn's Changes tab has the difference.`,
    ],
    [unreadableEntries, say`Entries left out because they are not messages: ${unreadableEntries}.`],
    [
      skipped.length,
      say`Parts left out because a conversation has no place for their type (${types.join(", ")}): ${skipped.length}.`,
    ],
  ];
  return rows.filter(([count]) => count > 0).map(([, sentence]) => sentence);
}
