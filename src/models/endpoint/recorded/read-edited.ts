import { visit } from "jsonc-parser";
import { isJsonObject, isTooDeep, type JsonObject, parseJson } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import { unlessThrown } from "../../../agent/unless-thrown.ts";

export interface TextProblem {
  message: string;
  /** Where in the text it lies. */
  offset: number;
}

/** A body that the user wrote. Any JSON object will do: whether it is a good request is for the endpoint to say. */
export function readEdited(text: string): { body: JsonObject } | { problem: TextProblem } {
  const body = parseJson(text);
  if (body === undefined) return { problem: syntaxProblem(text) };
  if (isJsonObject(body) && !isTooDeep(body)) return { body };
  const message = isJsonObject(body)
    ? say`The request is nested too deeply. Flatten it.`
    : say`A request is one JSON object, from { to }.`;
  return { problem: { message, offset: 0 } };
}

function syntaxProblem(text: string): TextProblem {
  let first: { offset: number; line: number; column: number } | undefined;
  const onError = (_code: unknown, offset: number, _length: number, line: number, column: number) =>
    void (first ??= { offset, line, column });
  // Deep nesting overflows its stack.
  unlessThrown(() => void visit(text, { onError }, { disallowComments: true }));
  const { offset = 0, line = 0, column = 0 } = first ?? {};
  return {
    offset,
    message: say`This is not valid JSON at line ${line + 1}, column ${column + 1}. Look for a missing or extra comma, quote or bracket there or just before.`,
  };
}
