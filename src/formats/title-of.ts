import { type Message, textOf } from "../agent/message.ts";

const TITLE_LENGTH = 60;

/** The start of the first thing that the user wrote, or else the names of the first files. */
export function titleOf(messages: readonly Message[]): string {
  const first = messages.find((message) => message.role === "user" && textOf(message).trim());
  const line = (first ? textOf(first) : attachedNames(messages))
    .trim()
    .slice(0, TITLE_LENGTH * 4)
    .replace(/\s+/g, " ");
  const characters = Array.from(line);
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH).join("")}…` : line;
}

function attachedNames(messages: readonly Message[]): string {
  const parts = messages.find(({ role }) => role === "user")?.content ?? [];
  return parts
    .flatMap((part) => ((part.type === "file" || part.type === "image") && part.name) || [])
    .join(", ");
}
