import { wordsOf } from "../analysis/audit/words.ts";
import type { DraftingStep } from "./drafting-steps.ts";

const MAX_LINE = 300;
const LIST_MARK = /^(?:\*\*)?(?:\(?\d{1,2}[.)、:]|[-*•]\s)(?:\*\*)?\s*/;
const LABEL = /^\**(?:user|question|message|request|q)\s?\d*\**\s?[:：]\**\s*/i;
const QUOTED = /^[*"“「'`]+(.*?)[*"”」'`]+$/;
const CHATTER =
  /^(?:sure|certainly|of course|okay|here (?:are|is)|i hope|let me know|note|feature)\b|[:：]$|^[`{}[\]<#]/i;
/** Words that add nothing to a tool's name. */
const FILLER = new Set("a an the please can could you i to do how want use call run tool some my".split(" "));

/**
 * The usable questions in a model's reply to a step. It leaves out chatter, the prompt's own lines, questions
 * that are `known`, and those that give the answer away by spelling the tool's name.
 */
export function draftedQuestions(reply: string, step: DraftingStep, known: readonly string[]): string[] {
  const lines = reply.split("\n").flatMap((line) => (line.length <= MAX_LINE && line.trim()) || []);
  const listed = lines.filter((line) => LIST_MARK.test(line));
  const seen = new Set(known.map(gistOf));
  const prompt = gistOf(step.messages.map(({ content }) => content).join("\n"));
  const questions: string[] = [];
  for (const line of listed.length > 0 ? listed : lines) {
    const question = line.replace(LIST_MARK, "").replace(LABEL, "").replace(QUOTED, "$1").trim();
    const gist = gistOf(question);
    if (CHATTER.test(question) || seen.has(gist) || prompt.includes(gist) || spellsName(question, step.tool))
      continue;
    seen.add(gist);
    questions.push(question);
  }
  return questions.slice(0, step.wanted);
}

function gistOf(text: string): string {
  return wordsOf(text).join(" ");
}

function spellsName(question: string, key: string | null): boolean {
  if (key === null) return false;
  const name = key.slice(key.indexOf("/") + 1);
  const own = wordsOf(name);
  if (own.length > 1 && question.toLowerCase().includes(name.toLowerCase())) return true;
  return wordsOf(question).every((word) => own.includes(word) || FILLER.has(word));
}
