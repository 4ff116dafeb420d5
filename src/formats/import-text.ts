import { decodeText } from "../agent/decode-text.ts";
import type { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { Capture, Source } from "./capture/capture.ts";
import { type Literal, literalsIn } from "./capture/literals.ts";
import { MessageBuilder } from "./capture/message-builder.ts";
import type { Thread } from "./capture/thread.ts";
import { threadsOf } from "./capture/threads.ts";
import { toConversation } from "./capture/to-conversation.ts";
import { withoutCredentials } from "./capture/without-credentials.ts";
import type { ConversationData } from "./conversation.ts";
import { importers } from "./importers/index.ts";
import { checkSize } from "./limits.ts";
import { invalidJson, nothingReadable, refuseBinary, unrecognised } from "./refusals.ts";
import { agentSnapshotsIn } from "./snapshot/agent-snapshot.ts";
import { snapshotsIn } from "./snapshot/read-snapshot.ts";

/** A terminal's colour code. JSON escapes its first character, so one inside a message is left alone. */
// oxlint-disable-next-line no-control-regex -- the escape character is what it looks for
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;

/**
 * Every conversation in a snapshot or in another agent's capture; there is at least one, and the user's own come first. The format is
 * recognised from the content. Throws a `FailureError` that names the cause.
 */
export function importText(
  content: string | Uint8Array,
  encoding?: string,
): [ConversationData, ...ConversationData[]] {
  const source = sourceOf(content, encoding);
  const own = snapshotsIn(source);
  const snapshots = own.length > 0 ? own : agentSnapshotsIn(source);
  const [first, ...rest] = snapshots.length > 0 ? snapshots : capturesIn(source);
  if (!first) throw unrecognised(source);
  return [first, ...rest];
}

export function sourceOf(content: string | Uint8Array, encoding?: string): Source {
  checkSize(content.length);
  if (typeof content !== "string") refuseBinary(content);
  // Files that were joined, or appended to by PowerShell, have a byte-order mark in the middle too.
  const text = (typeof content === "string" ? content : decodeText(content, { encoding, mayBeCut: true }))
    .replace(/\r+\n?/g, "\n")
    .replace(/(?<![^\n])\uFEFF+/g, "")
    .replace(COLOUR_CODE, "");
  let literals: Literal[] | undefined;
  return { text, literals: () => (literals ??= [...literalsIn(text)]) };
}

function capturesIn(source: Source): ConversationData[] {
  let refusal: FailureError | undefined;
  for (const importer of importers) {
    const omissions: string[] = [];
    const threads = threadsIn(importer.read(source, (sentence) => omissions.push(sentence)));
    const flaws = importer.isLog || threads.length === 0 ? [] : flawsOf(source.literals());
    const conversations = threads.map((thread) =>
      toConversation(new MessageBuilder(thread), importer, [...omissions, ...flaws]),
    );
    const readable = conversations.filter(({ messages }) =>
      messages.some(({ content }) => content.length > 0),
    );
    if (readable.length > 0) return withEmptyOnesNamed(readable, conversations.length - readable.length);
    const [cause] = conversations[0]?.conversation.origin?.omissions ?? omissions;
    if (cause ?? threads[0]) refusal ??= nothingReadable(cause);
  }
  if (refusal) throw refusal;
  return [];
}

function threadsIn(found: Iterable<Capture | Thread>): Thread[] {
  const ready: Thread[] = [];
  function* captures(): Generator<Capture> {
    for (const item of found) {
      if ("request" in item) yield withoutCredentials(item);
      else ready.push(item);
    }
  }
  return [...threadsOf(captures()), ...ready];
}

function withEmptyOnesNamed(conversations: ConversationData[], empty: number): ConversationData[] {
  const isAside = ({ conversation }: ConversationData) => Number(conversation.origin?.role !== undefined);
  const sorted = conversations.toSorted((a, b) => isAside(a) - isAside(b));
  if (empty > 0)
    sorted[0]?.conversation.origin?.omissions.push(
      say`Conversations left out because nothing in them could be read: ${empty}.`,
    );
  return sorted;
}

/** One record among several may be damaged, as in any log. A lone document that never ends is a broken file. */
function flawsOf(literals: Literal[]): string[] {
  const flawed = literals.filter(({ flaw }) => flaw);
  const [first] = flawed;
  if (!first) return [];
  if (literals.length === 1 && first.flaw !== "elided") throw invalidJson(first);
  return [
    say`Records that are cut or damaged were read as far as possible: ${flawed.length}, the first at line ${first.line}.`,
  ];
}
