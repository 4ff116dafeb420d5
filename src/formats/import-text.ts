import { say } from "../agent/say.ts";
import type { Capture, Source } from "./capture/capture.ts";
import { type Literal, literalsIn } from "./capture/literals.ts";
import { MessageBuilder } from "./capture/message-builder.ts";
import { threadsOf } from "./capture/threads.ts";
import { toConversation } from "./capture/to-conversation.ts";
import { withoutCredentials } from "./capture/without-credentials.ts";
import type { ConversationData } from "./conversation.ts";
import { decodeText } from "./decode-text.ts";
import { importers } from "./importers/index.ts";
import { checkSize } from "./limits.ts";
import { invalidJson, refuseBinary, unrecognised } from "./refusals.ts";
import { snapshotsIn } from "./snapshot/read-snapshot.ts";

/** A terminal's colour code. JSON escapes its first character, so one inside a message is left alone. */
// oxlint-disable-next-line no-control-regex -- the escape character is what it looks for
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;

/**
 * Every conversation in a snapshot or in another agent's capture; there is at least one, and the user's own come first. The format is
 * recognised from the content. Throws a `FailureError` that names the cause.
 */
export function importText(content: string | Uint8Array): [ConversationData, ...ConversationData[]] {
  const source = sourceOf(content);
  const snapshots = snapshotsIn(source);
  const [first, ...rest] = snapshots.length > 0 ? snapshots : capturesIn(source);
  if (!first) throw unrecognised(source);
  return [first, ...rest];
}

export function sourceOf(content: string | Uint8Array): Source {
  checkSize(content.length);
  if (typeof content !== "string") refuseBinary(content);
  // Files that were joined, or appended to by PowerShell, have a byte-order mark in the middle too.
  const text = (typeof content === "string" ? content : decodeText(content))
    .replace(/\r+\n?/g, "\n")
    .replace(/(?<![^\n])\uFEFF+/g, "")
    .replace(COLOUR_CODE, "");
  let literals: Literal[] | undefined;
  return { text, literals: () => (literals ??= [...literalsIn(text)]) };
}

function capturesIn(source: Source): ConversationData[] {
  for (const importer of importers) {
    const omissions: string[] = [];
    const captures = importer.read(source, (sentence) => omissions.push(sentence));
    const threads = threadsOf(cleaned(captures));
    if (threads.length === 0) continue;
    if (!importer.isLog) omissions.push(...flawsOf(source.literals()));
    const conversations = threads.map((thread) =>
      toConversation(new MessageBuilder(thread), importer, omissions),
    );
    const isAside = ({ conversation }: ConversationData) => Number(conversation.origin?.role !== undefined);
    return conversations
      .filter(({ messages }) => messages.length > 0)
      .sort((a, b) => isAside(a) - isAside(b));
  }
  return [];
}

function* cleaned(captures: Iterable<Capture>): Generator<Capture> {
  for (const capture of captures) yield withoutCredentials(capture);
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
