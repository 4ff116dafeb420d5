import { FailureError } from "../agent/failure.ts";
import { isJsonObject, type JsonObject } from "../agent/json.ts";
import { createMessage, type Message, type Part } from "../agent/message.ts";
import { unlessThrown } from "../agent/unless-thrown.ts";
import type { AgentInput, MessageInput } from "./agent-config.ts";

const ROLES: unknown[] = ["user", "assistant", "tool"];

/** The fields that each kind of part needs as strings. A part of another kind is kept, and not sent. */
const STRINGS: Partial<Record<Part["type"], string[]>> = {
  text: ["text"],
  reasoning: ["text"],
  image: ["mediaType", "data"],
  file: ["name", "text"],
  "tool-call": ["toolCallId", "toolName"],
  "tool-result": ["toolCallId"],
};

/** A caller's input as messages of our own. Throws for anything that is no message. */
export function readInput(input: AgentInput | undefined): Message[] {
  if (input === undefined) return [];
  if (typeof input === "string") return [createMessage("user", input)];
  return [input].flat().flatMap((given, index) => {
    const message = copyOf(given);
    if (!isMessage(message)) {
      throw new FailureError({
        code: "invalid-message",
        message: `Item ${index + 1} is not a message.`,
        remedy:
          "Pass objects with a role (user, assistant or tool) and content, such as a snapshot's messages.",
      });
    }
    const { content, ...rest } = message;
    const whole = { ...createMessage(message.role, content), ...rest };
    // Other agents put a turn's results into one message.
    if (whole.role !== "tool" || whole.content.length < 2) return [whole];
    return whole.content.map((part, at) => ({ ...whole, id: `${whole.id}-${at}`, content: [part] }));
  });
}

/** As JSON would carry it, or nothing if JSON cannot. Strings make the trip as their numbers, since they may be images. */
function copyOf(value: unknown): unknown {
  const texts: string[] = [];
  const numbered = (_key: string, item: unknown) =>
    typeof item === "string" || item instanceof String ? String(texts.push(String(item)) - 1) : item;
  const restored = (_key: string, item: unknown) => (typeof item === "string" ? texts[Number(item)] : item);
  return unlessThrown((): unknown => JSON.parse(JSON.stringify(value, numbered), restored));
}

function isPart(part: JsonObject): boolean {
  const [, fields = []] = Object.entries(STRINGS).find(([type]) => type === part.type) ?? [];
  return typeof part.type === "string" && fields.every((field) => typeof part[field] === "string");
}

function isMessage(value: unknown): value is MessageInput {
  if (!isJsonObject(value) || !ROLES.includes(value.role)) return false;
  if (value.turn !== undefined && !(isJsonObject(value.turn) && isJsonObject(value.turn.model))) return false;
  if (typeof value.content === "string") return value.role !== "tool";
  return Array.isArray(value.content) && value.content.every((part) => isJsonObject(part) && isPart(part));
}
