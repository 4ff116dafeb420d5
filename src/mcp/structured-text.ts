import type { CallToolResult } from "@modelcontextprotocol/client";
import { isJsonObject, parseJson, sortedJson } from "../agent/json.ts";
import { unspaced } from "../agent/spaces.ts";

type Content = CallToolResult["content"];

/** A result's content, followed by its structured content as text unless the content holds that already. */
export function withStructuredText({ content, structuredContent }: CallToolResult): Content {
  if (structuredContent === undefined || holds(content, structuredContent)) return content;
  return [...content, { type: "text", text: JSON.stringify(structuredContent) }];
}

/** SDKs wrap a value in an object of one field, such as `result`, and write a list as a block for each item. */
function holds(content: Content, value: unknown): boolean {
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  const given = new Set([...content, ...texts, ...texts.map(parseJson)].map((part) => sortedJson(part)));
  const isGiven = (part: unknown) =>
    given.has(sortedJson(part)) ||
    (Array.isArray(part) && part.length > 0 && part.every((item) => given.has(sortedJson(item))));
  const fields = isJsonObject(value) ? Object.values(value) : [];
  if (sortedJson(value) === "{}") return texts.some(Boolean);
  if (isGiven(value) || (fields.length === 1 && isGiven(fields[0]))) return true;

  // JSON inside a sentence or a code fence.
  return typeof value === "object" && unspaced(texts.join("")).includes(unspaced(JSON.stringify(value)));
}
