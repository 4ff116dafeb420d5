import type { NotePart } from "../../agent/message.ts";
import { withPlainSpaces } from "../../agent/spaces.ts";
import { TIME_UNITS } from "../wording.ts";
import { QUESTION_TAG } from "./vocabulary.ts";

type CapturedPiece =
  | { type: "text"; text: string }
  | { type: "result"; toolName: string; subject?: string; output: string; isError: boolean }
  | { type: "note"; note: NotePart };

const HEADING =
  /^(?:\[([\w.-]+)(?: (?:for|in|to) '([^]{0,2000}?)'[^\]\n]{0,200})?\] Result:|\[(TASK RESUMPTION|ERROR(?=\] (?:You|Your last reply) did not use a tool)|Reminder(?=\] The task ends only))\])/gm;
const USER_TAGS = ["task", "feedback", "user_message", "answer"];
/** These have no result: what follows their heading is the user's reply. */
const ANSWERS = /^(attempt_completion|plan_mode_respon(d|se))$/;

/** Takes apart the text of a user message that Cline, or this protocol, wrote. */
export function readCapturedUser(message: string): CapturedPiece[] {
  return splitAround(message, "environment_details").outside.flatMap((text) => {
    const wrapped = USER_TAGS.find((tag) => text.trimStart().startsWith(`<${tag}>`));
    // The user may quote a heading, so none is looked for inside the tag that wraps their words.
    const from = wrapped ? Math.max(0, text.indexOf(`</${wrapped}>`)) : 0;
    const headings = [...withPlainSpaces(text).matchAll(HEADING)].filter(({ index }) => index >= from);
    const sections = headings.flatMap((heading, position) =>
      readSection(
        heading,
        text.slice(heading.index + heading[0].length, headings[position + 1]?.index).trim(),
      ),
    );
    return [...readWords(text.slice(0, headings[0]?.index)), ...sections];
  });
}

function readSection([, toolName, subject, note]: RegExpExecArray, body: string): CapturedPiece[] {
  if (toolName && !ANSWERS.test(toolName)) {
    const [error] = body.endsWith("</error>") ? splitAround(body, "error").inside : [];
    const [answer] = toolName === QUESTION_TAG ? splitAround(body, "answer").inside : [];
    return [
      {
        type: "result",
        toolName,
        ...(subject && { subject }),
        output: error ?? answer ?? body,
        isError: error !== undefined,
      },
    ];
  }
  const words = textPieces(USER_TAGS.flatMap((tag) => splitAround(body, tag).inside));
  if (!note) return words;
  if (note !== "TASK RESUMPTION")
    return [{ type: "note", note: { type: "note", kind: "completion-required", toolNames: [] } }, ...words];
  const [, count, unit] = /\b(\d{1,6})\s(day|hour|minute)s?\sago/.exec(body) ?? [];
  const idleMs = Number(count ?? 0) * (TIME_UNITS.find(([name]) => name === unit)?.[1] ?? 0);
  return [{ type: "note", note: { type: "note", kind: "resumed", idleMs } }, ...words];
}

/** Text under no heading: the user's words, and whatever was attached after them. */
function readWords(written: string): CapturedPiece[] {
  const text = written.trim();
  const tag = USER_TAGS.find((name) => text.startsWith(`<${name}>`) || text.includes(`\n<${name}>\n`));
  const { inside, outside } = tag ? splitAround(text, tag) : { inside: [], outside: [] };
  return textPieces(inside.length > 0 ? [...inside, ...outside.slice(1).map((rest) => rest.trim())] : [text]);
}

function textPieces(texts: string[]): CapturedPiece[] {
  return texts.filter(Boolean).map((text) => ({ type: "text", text }));
}

function splitAround(text: string, tag: string): { inside: string[]; outside: string[] } {
  const [open, close] = [`<${tag}>`, `</${tag}>`];
  const inside: string[] = [];
  const outside: string[] = [];
  let at = 0;
  for (
    let start, end;
    (start = text.indexOf(open, at)) >= 0 && (end = text.indexOf(close, start)) >= 0;
    at = end + close.length
  ) {
    outside.push(text.slice(at, start));
    inside.push(text.slice(start + open.length, end).trim());
  }
  return { inside, outside: [...outside, text.slice(at)] };
}
