import type { Attachment } from "../../agent/tool.ts";
import { outputText, parseJson, parseWebUrl } from "../../worker/client.ts";

/** Above this, parsing and indenting would be felt. */
const LONGEST_INDENTED = 200_000;

/** A result's text for people: JSON is indented, whether it came as a value or as text. */
export function displayText(output: unknown): { text: string; language?: "json" } {
  const text = outputText(output);
  if (text.length > LONGEST_INDENTED || !/^\s*[[{]/.test(text)) return { text };
  const value = parseJson(text);
  if (value === undefined) return { text };
  // Parsing rounds a long id, and would show digits that the tool never sent.
  return {
    text: /\d{16}/.test(text) && typeof output === "string" ? text : JSON.stringify(value, null, 2),
    language: "json",
  };
}

/** Only a web address may become a link: `javascript:` and `data:` would run in this page's name. */
export function webAddress(uri: string): string | undefined {
  return parseWebUrl(uri)?.href;
}

export type BinaryAttachment = Extract<Attachment, { data: string }>;

export function dataUrl({ mediaType, data }: BinaryAttachment): string {
  return `data:${/^[\w.+-]+\/[\w.+-]+/.exec(mediaType)?.[0] ?? "application/octet-stream"};base64,${data}`;
}

export function fileNameOf({ name, mediaType }: BinaryAttachment): string {
  const extension = /\/(\w{2,4})(?:\+|;|$)/.exec(mediaType)?.[1] ?? "bin";
  return name?.split("/").at(-1) || `result.${extension}`;
}
