import { type Message, textOf } from "../agent/message.ts";

const TITLE_LENGTH = 60;

/** The start of the first thing that the user wrote. */
export function titleOf(messages: readonly Message[]): string {
  const first = messages.find((message) => message.role === "user" && textOf(message).trim());
  const line = (first ? textOf(first) : "")
    .trim()
    .slice(0, TITLE_LENGTH * 4)
    .replace(/\s+/g, " ");
  const characters = Array.from(line);
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH).join("")}…` : line;
}
