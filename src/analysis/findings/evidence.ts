import { clip } from "../../agent/clip.ts";
import { isFromUser, partsOf, textOf } from "../../agent/message.ts";
import { replyText, type TurnRecord } from "../turn-record.ts";

/** The text that shows a finding, with a little of what surrounds it. */
export interface Evidence {
  source: "reply" | "reasoning" | "call" | "result" | "definition" | "request" | "usage";
  before: string;
  marked: string;
  after: string;
}

const CONTEXT = 80;
const MAX_MARKED = 400;

export function quote(source: Evidence["source"], text: string, start = 0, end = text.length): Evidence {
  const lead = text.slice(Math.max(0, start - CONTEXT), start).replace(/^[\uDC00-\uDFFF]/, "");
  const cut = end - start > MAX_MARKED;
  return {
    source,
    before: start > CONTEXT ? `…${lead}` : lead,
    marked: clip(text.slice(start, end), MAX_MARKED),
    after: cut ? "" : clip(text.slice(end), CONTEXT),
  };
}

/** Marks the first of the phrases that occurs, or else the whole text. */
export function quotePhrase(source: Evidence["source"], text: string, ...phrases: string[]): Evidence {
  const phrase = phrases.find((candidate) => candidate && text.includes(candidate));
  if (!phrase) return quote(source, text);
  const start = text.indexOf(phrase);
  return quote(source, text, start, start + phrase.length);
}

/** Marks a parameter in a call's arguments, be they JSON or tags. Of a path, the last step is found. */
export function quoteParameter(written: string, path: string | undefined): Evidence {
  const name = path?.split(".").findLast((step) => !/^\d+$/.test(step));
  return name ? quotePhrase("call", written, `"${name}"`, `<${name}>`, name) : quote("call", written);
}

/** Where the turn names a tool: in the user's request, or else in the reply or its reasoning. */
export function findMention(turn: TurnRecord, name: string): Evidence | undefined {
  const asked = turn.previous;
  return search("request", asked && isFromUser(asked) ? textOf(asked) : "", name) ?? findInReply(turn, name);
}

export function findInReply({ message }: TurnRecord, name: string): Evidence | undefined {
  const reasoning = partsOf(message, "reasoning").map(({ text }) => text);
  return search("reply", replyText(message), name) ?? search("reasoning", reasoning.join("\n"), name);
}

function search(source: Evidence["source"], text: string, name: string): Evidence | undefined {
  const escaped = name.replace(/\W/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // A name such as "fetch" is also a word, so it counts only when it is set off as a name.
  const pattern = /^[a-z]+$/i.test(name)
    ? new RegExp(`(?<=[\`<"])${escaped}(?=[\`>"])|\\b${escaped}(?= tool\\b| ?工具)`)
    : new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`);
  const at = text.search(pattern);
  return at < 0 ? undefined : quote(source, text, at, at + name.length);
}
