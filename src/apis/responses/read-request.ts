import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import * as chat from "../chat-completions/read-request.ts";
import {
  optionsOf,
  otherBlock,
  samplingOf,
  type SentBlock,
  type SentMessage,
  type SentPrompt,
  type SentTool,
  sentTool,
} from "../sent-prompt.ts";

/** A custom tool takes free text, which is shown as its one parameter. */
const FREE_TEXT = { type: "object", properties: { input: { type: "string" } } };

/** Requests for embeddings and moderation have an `input` too. */
export function ownsRequest({ input, messages, ...fields }: JsonObject): boolean {
  if (messages !== undefined) return false;
  if (typeof input !== "string") return objectsIn(input).some((item) => item.role ?? item.call_id);
  const own = [
    "instructions",
    "tools",
    "stream",
    "store",
    "reasoning",
    "max_output_tokens",
    "previous_response_id",
  ];
  return own.some((name) => name in fields);
}

export function readRequest({ instructions, input, tools, ...options }: JsonObject): SentPrompt {
  const items = typeof input === "string" ? [{ role: "user", content: input }] : objectsIn(input);
  const messages = instructions ? [chat.readMessage({ role: "system", content: instructions })] : [];
  for (const message of items.filter(({ type }) => type !== "additional_tools").map(readItem)) {
    const last = messages.at(-1);
    // The items of one reply make one message.
    if (last?.role === "assistant" && message.role === "assistant")
      for (const block of message.blocks) last.blocks.push(block);
    else messages.push(message);
  }
  const {
    temperature,
    top_p: topP,
    max_output_tokens: maxTokens,
    previous_response_id,
    conversation,
  } = options;
  return {
    modelId: stringOf(options.model),
    sampling: samplingOf({
      temperature,
      topP,
      maxTokens,
      reasoningEffort: objectOf(options.reasoning).effort,
    }),
    parallelCalls: chat.readParallelCalls(options),
    toolChoice: chat.readToolChoice(options.tool_choice),
    options: optionsOf(options),
    tools: [{ tools }, ...items].flatMap(toolsIn),
    messages,
    continuesFrom: stringOf(previous_response_id ?? objectOf(conversation).id ?? conversation),
  };
}

/** Tools are also declared inside namespaces, and by items of the history. */
function toolsIn({ tools }: JsonObject): SentTool[] {
  return objectsIn(tools).flatMap((tool) => {
    if (tool.type === "namespace") return toolsIn(tool);
    return sentTool(tool, { name: tool.type, ...tool }, tool.type === "custom" ? FREE_TEXT : tool.parameters);
  });
}

export function readItem(item: JsonObject): SentMessage {
  if (item.role) return chat.readMessage(item);
  const [type, callId] = [asText(item.type), stringOf(item.call_id)];
  if (type.endsWith("_output") && (callId || type.endsWith("_call_output")))
    return { role: "tool", callId, blocks: chat.readResult(item.output ?? item.tools, chat.readPart) };
  const block = readOutputItem(item);
  if (block.kind !== "other" || !callId) return { role: "assistant", blocks: [block] };
  // A call of a built-in tool that the agent runs, such as `local_shell_call`.
  const text = asText(item.action ?? item.operation ?? item.arguments);
  return {
    role: "assistant",
    blocks: [{ kind: "call", id: callId, name: type.replace(/_call$/, ""), text }],
  };
}

/** One of the items that a model writes. */
export function readOutputItem(item: JsonObject): SentBlock {
  const texts = (parts: unknown) => objectsIn(parts).map((part) => chat.readPart(part).text);
  switch (item.type) {
    case "message":
      return { kind: "text", text: stringOf(item.content) ?? texts(item.content).join("") };
    case "reasoning": {
      const parts = objectsIn(item.content).length > 0 ? item.content : item.summary;
      return { kind: "reasoning", text: texts(parts).join("\n\n"), signed: true };
    }
    case "function_call":
    case "custom_tool_call": {
      const text =
        item.type === "function_call" ? asText(item.arguments) : JSON.stringify({ input: item.input });
      return { kind: "call", id: stringOf(item.call_id), name: asText(item.name), text };
    }
    default:
      return otherBlock(item);
  }
}
