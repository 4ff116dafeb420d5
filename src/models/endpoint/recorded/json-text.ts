import { applyEdits, format, modify, parseTree } from "jsonc-parser";
import type { JsonObject } from "../../../agent/json.ts";
import { wellFormedJson } from "../../../apis/request-body.ts";

const INDENTED = { insertSpaces: true, tabSize: 2, eol: "\n" };

// Parsing and writing JSON again would round a long seed, reorder numeric keys and turn 1.0 into 1.

/** The text of `body`, in which each field that is still the original's has the original's own text. */
export function inOriginalSpelling(body: JsonObject, original: { body: JsonObject; text: string }): string {
  const isKept = (name: string) => body[name] === original.body[name];
  if (Object.keys({ ...original.body, ...body }).every(isKept)) return original.text;
  const written = new Map<unknown, string>();
  for (const { children: [key] = [], offset, length } of parseTree(original.text)?.children ?? [])
    written.set(key?.value, original.text.slice(offset, offset + length));
  const fields = Object.entries(body).map(
    ([name, value]) =>
      (isKept(name) && written.get(name)) || `${JSON.stringify(name)}:${wellFormedJson(value)}`,
  );
  return `{${fields.join(",")}}`;
}

/** The text of a JSON object that now names this model, and is otherwise as it was written. */
export function withModelId(text: string, modelId: string): string {
  const options = { formattingOptions: INDENTED, getInsertionIndex: () => 0 };
  return applyEdits(text, modify(text, ["model"], modelId, options));
}

/** Changes nothing but the white space between values. */
export function indentJson(text: string): string {
  const parts: string[] = [];
  let end = 0;
  for (const { offset, length, content } of format(text, undefined, INDENTED)) {
    parts.push(text.slice(end, offset), content);
    end = offset + length;
  }
  return parts.join("") + text.slice(end);
}
