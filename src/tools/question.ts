import { isJsonObject } from "../agent/json.ts";
import type { ToolCallPart } from "../agent/message.ts";
import type { Question } from "./built-in-tool.ts";

export const QUESTION_TOOL = "ask_followup_question";

export function toQuestion(question: string, options: readonly string[] = []): Question {
  return { question, options: [...new Set(options.map((option) => option.trim()).filter(Boolean))] };
}

/** What a call asks the user, if it is a question. */
export function questionOf({ toolName, server, input }: ToolCallPart): Question | undefined {
  if (toolName !== QUESTION_TOOL || server !== undefined || !isJsonObject(input)) return undefined;
  const { question, options } = input;
  if (typeof question !== "string") return undefined;
  return toQuestion(question, Array.isArray(options) ? options.map(String) : []);
}
