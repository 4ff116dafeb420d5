import type { AgentInput, MessageInput } from "./agent-config.ts";
import { FailureError } from "./failure.ts";
import { isJsonObject } from "./json.ts";
import { createMessage, type Message } from "./message.ts";

const ROLES: unknown[] = ["user", "assistant", "tool"];

/** A caller's input as messages of our own. Throws for anything that is no message. */
export function readInput(input: AgentInput | undefined): Message[] {
  if (input === undefined) return [];
  if (typeof input === "string") return [createMessage("user", input)];
  return structuredClone([input].flat()).flatMap((message, index) => {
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

function isMessage(value: unknown): value is MessageInput {
  if (!isJsonObject(value) || !ROLES.includes(value.role)) return false;
  if (typeof value.content === "string") return value.role !== "tool";
  return (
    Array.isArray(value.content) &&
    value.content.every((part) => isJsonObject(part) && typeof part.type === "string")
  );
}
