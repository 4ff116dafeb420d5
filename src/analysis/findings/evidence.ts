import { clip } from "../../agent/clip.ts";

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
