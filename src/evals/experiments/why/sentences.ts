import { clip } from "../../../agent/clip.ts";
import { say } from "../../../agent/say.ts";
import type { Finding, Phase, Search } from "./find-causes.ts";
import type { RequestPiece } from "./request-pieces.ts";

const QUOTED_LENGTH = 80;

export interface Explanation extends Search<RequestPiece> {
  /** The cap ended the search. */
  isCutShort: boolean;
  /** How many of the repeats reached the token limit without a call. */
  cutOff: number;
}

/** The answer: a sentence for each finding, or one that says why there is none. */
export function describeSearch(search: Explanation, tool: string): string[] {
  const { findings, cutOff, repeats } = search;
  if (findings.length > 0) return findings.map((finding) => describeFinding(finding, tool));
  if (cutOff === 0) return describeSilence(search, tool);
  return [
    ...describeSilence(search, tool),
    say`${cutOff} of those ${repeats.total} replies were cut off by the token limit. A model that thinks first may need a higher one.`,
  ];
}

function describeSilence(search: Explanation, tool: string): [string] {
  const { hits, total } = search.repeats;
  if (hits === total)
    return [say`The miss did not happen again: it calls ${tool} ${hits} times in ${total}.`];
  if (search.isChance)
    return [say`The miss is chance: the same request calls ${tool} ${hits} times in ${total}.`];
  if (search.spread) {
    const { change, without } = search.spread;
    return [
      say`No single piece was confirmed, though a coarse change helps. ${describeChange(change)}: it calls ${tool} ${without.hits} times in ${without.total}; unchanged, ${hits} in ${total}.`,
    ];
  }
  if (search.isCutShort)
    return [
      say`The cap was reached before a cause was confirmed. Unchanged, it calls ${tool} ${hits} times in ${total}.`,
    ];
  return [
    say`Nothing in the request explains it: no removal brought ${tool} back, nor did the other protocol. Unchanged, it is called ${hits} times in ${total}.`,
  ];
}

export function describeControl({ control }: Finding<RequestPiece>): string | undefined {
  return control && say`Without something else of the same size: ${control.hits} in ${control.total}.`;
}

function describeFinding({ causes, without, with: before }: Finding<RequestPiece>, tool: string): string {
  const [first = "", second = ""] = causes.map(nameOf);
  const [{ hits, total }, only] = [without, causes.length === 1 ? causes[0] : undefined];
  if (only?.kind === "protocol")
    return say`In the other protocol (${only.text}) it calls ${tool} ${hits} times in ${total}; in this one, ${before.hits} in ${before.total}.`;
  if (only)
    return say`Without ${first} it calls ${tool} ${hits} times in ${total}; with it, ${before.hits} in ${before.total}.`;
  if (causes.length === 2)
    return say`With neither ${first} nor ${second} it calls ${tool} ${hits} times in ${total}; with them, ${before.hits} in ${before.total}, and either is enough for the miss.`;
  const all = causes.map(({ text }) => brief(text)).join(" · ");
  return say`Without all of ${all} it calls ${tool} ${hits} times in ${total}; with them, ${before.hits} in ${before.total}, and each is enough for the miss.`;
}

export function describeStep(phase: Phase, without: readonly RequestPiece[]): string {
  const change = describeChange(without);
  if (phase === "confirm") return say`Confirming: ${change}`;
  return phase === "control" ? say`Control: ${change}` : change;
}

function describeChange(without: readonly RequestPiece[]): string {
  const [first, { length }] = [without[0], without];
  if (!first) return say`The request as it was`;
  if (without.some(({ kind }) => kind !== first.kind))
    return say`Leaving out ${length} pieces of several kinds`;
  if (first.kind === "protocol") return say`In the other protocol`;
  if (length === 1) return say`Leaving out ${nameOf(first)}`;
  if (first.kind === "tool") return say`Leaving out ${length} tools`;
  return first.kind === "system" ? say`Leaving out ${length} sentences` : say`Leaving out ${length} messages`;
}

function nameOf(piece: RequestPiece): string {
  if (piece.kind === "tool") return piece.key;
  const { kind, text } = piece;
  if (kind === "protocol") return say`this protocol`;
  return kind === "system" ? say`the sentence “${brief(text)}”` : say`the message “${brief(text)}”`;
}

function brief(text: string): string {
  return clip(text.slice(0, 4 * QUOTED_LENGTH).replace(/\s+/g, " "), QUOTED_LENGTH);
}
