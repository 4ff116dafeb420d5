import type { Part } from "../../agent/message.ts";

/** A message's parts with other text in the place of its first text part. New text goes before any call. */
export function withText(content: readonly Part[], text: string): Part[] {
  const others: Part[] = content.filter((part) => part.type !== "text");
  if (text.trim() === "") return others;
  const at = content.findIndex((part) => part.type === "text" || part.type === "tool-call");
  return others.toSpliced(at < 0 ? others.length : at, 0, { type: "text", text });
}
