import type { Part } from "../../agent/message.ts";
import { RESULT_TAGS } from "../../protocols/dialects/all.ts";
import { readCapturedUser } from "../../protocols/xml/read-captured-user.ts";
import type { CapturedMessage, CapturedResult } from "./captured-message.ts";

export interface UserSide {
  /** Those from text have a `toolName` in place of a `callId`. */
  results: (CapturedResult & { toolName?: string })[];
  parts: Part[];
}

/** Blocks that Cline adds to every message. They are known by their start, since a capture may cut them. */
const BOILERPLATE =
  /^\s*(?:<environment_details>(?![^]*<\/environment_details>)|# (?:task_progress|TODO LIST))/;
const RESULT_HEADING = /^\[[\w.-]+(?: [^\n]{0,2000}?)?\] Result:\n*/;
/** `tool_result` is no dialect's, but home-made agents use it. */
const RESULT_TAG = new RegExp(`^\\s*<(tool_result|${RESULT_TAGS.join("|")})>`);
const LISTING = /<environment_details>\n# Workspace Files\n[^<]*<\/environment_details>/g;

/** Whether an agent's loop, and not only a person, wrote this message. */
export function hasMarkup({ texts }: CapturedMessage): boolean {
  return texts.some(
    (text) =>
      /^\s*<(?:task|environment_details)>\n/.test(text) ||
      RESULT_HEADING.test(text) ||
      RESULT_TAG.test(text) ||
      text.trimEnd().endsWith("</environment_details>"),
  );
}

/** Cline answers a function call with a placeholder when it has put the result in the user's next message. */
export function withoutPlaceholders(history: CapturedMessage[]): CapturedMessage[] {
  let headed = 0;
  const isKept = ({ role, texts, results }: CapturedMessage) => {
    if (results.length === 0)
      headed = role === "user" ? texts.filter((text) => RESULT_HEADING.test(text)).length : 0;
    return texts.length > 0 || results[0]?.texts[0] !== "result missing" || headed-- <= 0;
  };
  return history.toReversed().filter(isKept).reverse();
}

/**
 * What a loop has added to the user's side. With `results` the user's words stand bare, as in our own
 * requests without Cline's frame, so nothing in them is markup.
 */
export type Markup = "none" | "results" | "all";

/** The results and the user's own words in a message. */
export function readUser(message: CapturedMessage, markup: Markup): UserSide {
  const side: UserSide = { results: [], parts: [] };
  if (markup === "all") {
    side.results = message.results.map(withoutHeading);
    readMarkup(message.texts, side);
  } else if (markup === "results") {
    side.results = [...message.results];
    const text = readTaggedResults(message.texts.join("\n\n"), side).replace(LISTING, "").trim();
    if (text) side.parts.push({ type: "text", text });
  } else {
    side.results = message.results;
    side.parts = message.texts.map((text) => ({ type: "text", text }));
  }
  const notes = (leading: boolean) => {
    const texts = (message.notes ?? []).flatMap(({ text, isLeading }) => (isLeading === leading ? text : []));
    return texts.length > 0 ? [contextNote(texts.join("\n\n"))] : [];
  };
  side.parts = [...notes(true), ...side.parts, ...message.images, ...notes(false)];
  return side;
}

const contextNote = (text: string): Part => ({ type: "note", kind: "context", text });

/** Reads the results that a text begins with, each between tags, and gives the text outside them. */
function readTaggedResults(text: string, side: UserSide): string {
  const tag = RESULT_TAG.exec(text)?.[1];
  if (!tag) return text;
  const outside: string[] = [];
  for (const opened of text.split(`<${tag}>`).slice(1)) {
    const [inside = "", ...after] = opened.split(`</${tag}>`);
    const output = inside.trim();
    // Our Cline dialect has its heading inside the tag.
    if (RESULT_HEADING.test(output)) readMarkup([output], side);
    else side.results.push({ texts: [output], images: [], isError: output.startsWith("Error: ") });
    outside.push(after.join(`</${tag}>`).trim());
  }
  return outside.filter(Boolean).join("\n\n");
}

export function readMarkup(blocks: string[], side: UserSide): void {
  const { results, parts } = side;
  const text = readTaggedResults(blocks.filter((block) => !BOILERPLATE.test(block)).join("\n\n"), side);
  const pieces = readCapturedUser(text);
  // The answer to a plan may be only the agent's remark, such as that the mode was switched.
  const remark =
    pieces.length === 0 && text.split("<environment_details>", 1)[0]?.replace(RESULT_HEADING, "").trim();
  if (remark) parts.push(contextNote(remark));
  for (const piece of pieces) {
    if (piece.type !== "result") parts.push(piece.type === "note" ? piece.note : piece);
    else
      results.push({ toolName: piece.toolName, texts: [piece.output], images: [], isError: piece.isError });
  }
}

/** Cline repeats its XML-era heading inside a function's result. */
function withoutHeading(result: CapturedResult): CapturedResult {
  const [first = "", ...rest] = result.texts;
  return { ...result, texts: [first.replace(RESULT_HEADING, ""), ...rest].filter(Boolean) };
}
