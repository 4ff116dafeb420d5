import { isTooDeep } from "../agent/json.ts";
import type { Message, Part } from "../agent/message.ts";
import { calledKey } from "../agent/tool.ts";

/** Substring matching needs no word breaks, so it serves Chinese too. NFKC folds full-width forms. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

export function queryWords(query: string): string[] {
  return fold(query).split(/\s+/).filter(Boolean);
}

/** What a search sees of a message: what was said, its calls with their arguments, and its results. */
export function searchedText({ content, turn }: Message): string {
  return [...content.flatMap(textsOf), turn?.failure?.message ?? []].flat().join("\n");
}

const foldedTexts = new WeakMap<Message, string>();

export function foldedText(message: Message): string {
  const text = foldedTexts.get(message) ?? fold(searchedText(message));
  foldedTexts.set(message, text);
  return text;
}

function textsOf(part: Part): string[] {
  switch (part.type) {
    case "text":
      return [part.text];
    case "file":
      return [part.name, part.text];
    case "tool-call":
      return [`${calledKey(part)} ${plainText(part.input) || (part.rawInput ?? "")}`];
    case "tool-result":
      return [plainText(part.output)];
    default:
      return [];
  }
}

/** A value without JSON's quotes and escapes, so that a path or a line is found as it is shown. */
export function plainText(value: unknown): string {
  const write = (inner: unknown): string => {
    if (typeof inner === "string") return inner;
    if (typeof inner !== "object" || inner === null) return JSON.stringify(inner) ?? "";
    if (Array.isArray(inner)) return inner.map(write).join(", ");
    return Object.entries(inner)
      .map(([name, member]) => `${name}: ${write(member)}`)
      .join(", ");
  };
  return isTooDeep(value) ? "" : write(value);
}
