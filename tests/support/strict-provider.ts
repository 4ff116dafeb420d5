import { isJsonObject, parseJson } from "../../src/agent/json.ts";
import type { ChatMessage, ChatRequest } from "../../src/apis/chat-completions/chat-request.ts";

const NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,62}$/;
const MAY_FOLLOW: Record<ChatMessage["role"] | "start", string[]> = {
  start: ["system", "user"],
  system: ["user"],
  user: ["assistant"],
  assistant: ["user", "tool"],
  tool: ["tool", "assistant"],
};

/** Why the strictest providers, taken together, would refuse a request; `undefined` when none would. */
export function refusalOf(body: unknown, { mistralIds = false } = {}): string | undefined {
  const request = body as ChatRequest;
  return refusalOfTools(request) ?? refusalOfMessages(request.messages, mistralIds);
}

function refusalOfTools({ tools, tool_choice: choice }: ChatRequest): string | undefined {
  if (!tools) return choice === undefined ? undefined : "tool_choice without tools";
  if (tools.length === 0) return "tools is empty";
  const names = tools.map((tool) => tool.function.name);
  if (new Set(names).size < names.length) return "two tools share a name";
  if (typeof choice === "object" && !names.includes(choice.function.name)) return "tool_choice names no tool";
  for (const {
    function: { name, parameters },
  } of tools) {
    if (!NAME.test(name)) return `invalid tool name ${name}`;
    if (parameters.type !== "object" || !isJsonObject(parameters.properties))
      return `${name} takes no object`;
    if (["anyOf", "oneOf", "allOf"].some((key) => key in parameters))
      return `${name} has a union at its root`;
    if (/"\$(ref|schema)":"/.test(JSON.stringify(parameters))) return `${name} has $ref or $schema`;
  }
  return undefined;
}

function refusalOfMessages(messages: ChatMessage[], mistralIds: boolean): string | undefined {
  const ids = new Set<string>();
  const waiting = new Set<string>();
  let previous: keyof typeof MAY_FOLLOW = "start";
  for (const message of messages) {
    if (!MAY_FOLLOW[previous].includes(message.role)) return `${message.role} after ${previous}`;
    previous = message.role;
    if (message.role === "tool" ? !waiting.delete(message.tool_call_id) : waiting.size > 0)
      return "calls and results do not pair up";
    const calls = message.role === "assistant" ? message.tool_calls : undefined;
    if (calls?.length === 0) return "tool_calls is empty";
    if (!calls && !message.content?.length) return `empty ${message.role} message`;
    for (const { id, function: call } of calls ?? []) {
      if (!id || ids.has(id) || (mistralIds && !/^[A-Za-z0-9]{9}$/.test(id))) return `invalid call id ${id}`;
      if (!NAME.test(call.name)) return `invalid tool name ${call.name}`;
      if (!isJsonObject(parseJson(call.arguments))) return `the arguments of ${call.name} are no JSON object`;
      ids.add(id);
      waiting.add(id);
    }
  }
  if (waiting.size > 0) return "a call has no result";
  return previous === "user" || previous === "tool" ? undefined : `the last message is from ${previous}`;
}
