import { clip } from "../../agent/clip.ts";
import { quote } from "../findings/evidence.ts";
import type { AuditFinding, Place } from "./finding.ts";
import { revealed } from "./invisible.ts";
import type { Subject, Text } from "./subject.ts";

export type Fault = Omit<AuditFinding, "rule" | "tool" | "server">;

/** A rule studies the whole list once, and gives the check of one of its tools. */
export type AuditRule = (all: readonly Subject[]) => (tool: Subject) => Fault | Fault[] | undefined;

const MAX_NAME = 80;
const MAX_LISTED = 6;

/** Marks a part of a text, or else all of it. */
export function pointAt({ path, text }: Text, start = 0, end = text.length): Place {
  const { before, marked, after } = quote("definition", text, start, end);
  const [lead, culprit] = [revealed(before), revealed(marked)];
  return {
    path: revealed(path),
    text: lead + culprit + revealed(after),
    start: lead.length,
    end: lead.length + culprit.length,
  };
}

export function pointAtMatch(text: Text, match: RegExpExecArray): Place {
  return pointAt(text, match.index, match.index + match[0].length);
}

export function pointAtJson(path: string, value: unknown): Place {
  return pointAt({ path, text: JSON.stringify(value) ?? "" });
}

/** A name for a message, which stays short whatever the tool holds. */
export function short(name: string): string {
  return revealed(clip(name, MAX_NAME));
}

export function listOf(names: readonly string[]): string {
  const shown = names.slice(0, MAX_LISTED).map(short);
  return [...shown, ...(names.length > MAX_LISTED ? ["…"] : [])].join(", ");
}

/** The first match in any of the texts that counts. */
export function findMatch(
  texts: readonly Text[],
  pattern: RegExp,
  counts: (match: RegExpExecArray, text: Text) => boolean,
): Place | undefined {
  for (const text of texts) {
    // `matchAll` copies its pattern, which costs more than a search of a short text.
    if (text.text.search(pattern) < 0) continue;
    for (const match of text.text.matchAll(pattern))
      if (counts(match, text)) return pointAtMatch(text, match);
  }
  return undefined;
}
