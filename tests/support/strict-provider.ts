import { createHash } from "node:crypto";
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

/** A signature that holds only after exactly what this request has, as the newest models' do. */
export function signatureFor({ system, instructions, tools, messages, input }, upTo = Infinity): string {
  const prefix = JSON.stringify([system, instructions, tools, (messages ?? input).slice(0, upTo)]);
  return createHash("sha256").update(prefix).digest("base64");
}

/** Why Anthropic would refuse a request. */
function refusalOfMessagesApi(body): string | undefined {
  if (!(body.max_tokens > 0)) return "max_tokens: Field required";
  const ids = new Set();
  let waiting = [];
  for (const [at, { role, content }] of body.messages.entries()) {
    if (role !== (at % 2 === 0 ? "user" : "assistant")) return `messages.${at}: roles must alternate`;
    if (content.length === 0) return `messages.${at}: all messages must have non-empty content`;
    const results = content.filter(({ type }) => type === "tool_result");
    const leading = content.slice(0, waiting.length).map((block) => block.tool_use_id);
    if (results.length !== waiting.length || String(leading) !== String(waiting))
      return `messages.${at}: each tool_use must have its tool_result at the start of the next message`;
    if (results.some((result) => result.is_error && typeof result.content !== "string"))
      return `messages.${at}: all content must be type text if is_error is true`;
    if (content.some(({ type, text }) => type === "text" && !text.trim()))
      return `messages.${at}: text content blocks must contain non-whitespace text`;
    if (content.some(({ type, signature }) => type === "thinking" && signature !== signatureFor(body, at)))
      return `messages.${at}: this thinking block is bound to a different conversation`;
    const calls = content.filter(({ type }) => type === "tool_use");
    for (const { id, name, input } of calls) {
      if (!/^[\w-]{1,64}$/.test(id) || ids.has(id) || !NAME.test(name) || !isJsonObject(input))
        return `messages.${at}: invalid tool_use ${id}`;
      ids.add(id);
    }
    waiting = calls.map(({ id }) => id);
  }
  return body.messages.length % 2 === 1 ? undefined : "The conversation must end with a user message.";
}

/** Why OpenAI would refuse a request. Where it would only drop stale reasoning, this refuses that too. */
function refusalOfResponses(body): string | undefined {
  const ids = new Set();
  const waiting = new Set();
  let hasReasoning = false;
  for (const [at, item] of body.input.entries()) {
    const { type, call_id: id } = item;
    if (item.role === "user" || type === "function_call_output") hasReasoning = false;
    if (type === "reasoning") {
      if (item.encrypted_content !== signatureFor(body, at))
        return `The encrypted content for item ${item.id} could not be verified.`;
      const next = body.input[at + 1];
      if (next?.role !== "assistant" && next?.type !== "function_call")
        return `Item '${item.id}' of type 'reasoning' was provided without its required following item.`;
      hasReasoning = true;
    } else if (item.id && !hasReasoning)
      return `Item '${item.id}' was provided without its required 'reasoning' item.`;
    if (type === "function_call") {
      if (!id || ids.has(id) || !NAME.test(item.name) || !isJsonObject(parseJson(item.arguments)))
        return `Invalid call ${id}.`;
      ids.add(id);
      waiting.add(id);
    }
    if (type === "function_call_output" && !waiting.delete(id)) return `No tool call found for output ${id}.`;
  }
  return waiting.size > 0 ? "No tool output found for a function call." : undefined;
}

/** By the path of their API. */
export const STRICT_PROVIDERS = {
  "/v1/chat/completions": refusalOf,
  "/v1/responses": refusalOfResponses,
  "/v1/messages": refusalOfMessagesApi,
};
