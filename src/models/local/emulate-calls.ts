import { parseJson } from "../../agent/json.ts";
import type { ModelCall } from "../../agent/model.ts";
import { paragraphs } from "../../agent/model-text.ts";
import type { ChatRequest, ChatTool } from "../../apis/chat-completions/chat-request.ts";
import type { CallFormat } from "./call-formats.ts";
import { createTokenEscaper } from "./control-tokens.ts";
import type { TextMessage, TextRequest } from "./text-request.ts";

export interface PlainMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
}

/**
 * Writes tools, calls and results into the messages' text. Roles alternate afterwards, which every
 * chat template accepts, and several results make one message, which web-llm's KV reuse needs.
 */
export function emulateCalls(request: TextRequest, format: CallFormat): PlainMessage[] {
  const escapeTags = createTokenEscaper(format.reserved);
  const toPlain = (message: TextMessage): PlainMessage => {
    if (message.role === "tool") {
      return { role: format.resultRole, content: format.result(escapeTags(message.content)) };
    }
    if (message.role !== "assistant") return { role: message.role, content: message.content };
    const calls = (message.tool_calls ?? []).map((call) => ({
      name: call.function.name,
      argumentsText: call.function.arguments,
    }));
    return { role: "assistant", content: writeReply(message.content ?? "", calls, format) };
  };

  const plain = request.messages.map(toPlain);
  const system = plain.filter(({ role }) => role === "system").map(({ content }) => content);
  const prompt = paragraphs(...system, describeTools(request, format));
  const messages: PlainMessage[] = prompt ? [{ role: "system", content: prompt }] : [];
  for (const message of plain.filter(({ role }) => role !== "system")) {
    const previous = messages.at(-1);
    if (previous?.role === message.role) previous.content += `\n${message.content}`;
    else messages.push(message);
  }
  const last = messages.at(-1)?.role;
  if (last !== "user" && last !== "tool") messages.push({ role: "user", content: "Continue." });
  return messages;
}

export function writeReply(
  text: string,
  calls: readonly Pick<ModelCall, "name" | "argumentsText">[],
  format: CallFormat,
): string {
  const written = calls.map(({ name, argumentsText }) => {
    const input = parseJson(argumentsText);
    return `${callOpening(name, format)}${input === undefined ? argumentsText : spacedJson(input)}}${format.close}`;
  });
  return [text.trim(), ...written].filter(Boolean).join("\n");
}

export function callableTools({ tools = [], tool_choice: choice }: ChatRequest): ChatTool[] {
  if (choice === "none") return [];
  return typeof choice === "object"
    ? tools.filter((tool) => tool.function.name === choice.function.name)
    : tools;
}

export function mustCall({ tool_choice: choice }: ChatRequest): boolean {
  return choice === "required" || typeof choice === "object";
}

function describeTools(request: ChatRequest, format: CallFormat): string {
  const tools = callableTools(request);
  if (tools.length === 0) return "";
  const section = format.instructions(tools.map(spacedJson).join("\n"));
  return mustCall(request) ? `${section}\n\nThis reply must be a call.` : section;
}

export function callOpening(name: string, format: CallFormat): string {
  return `${format.open}{"name": ${JSON.stringify(name)}, "${format.argumentsKey}": `;
}

/** One line with a space after each comma and colon, as the chat templates used in training write it. */
function spacedJson(value: unknown): string {
  return JSON.stringify(value).replace(/"(?:[^"\\]+|\\.)*"|([,:])/g, (match, mark) =>
    mark ? `${match} ` : match,
  );
}
