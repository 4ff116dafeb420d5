import type {
  ChatAssistantMessage,
  ChatMessage,
  ChatRequest,
  ChatTool,
  ChatToolCall,
} from "../../agent/chat-request.ts";
import { isJsonObject } from "../../agent/json.ts";
import { partsOf, textOf, type Message } from "../../agent/message.ts";
import { modelText } from "../../agent/model-text.ts";
import type { EncodedRequest, Prompt } from "../../agent/protocol.ts";
import { findTool, type ToolDefinition } from "../../agent/tool.ts";
import { modelSchema } from "../model-schema.ts";
import { isMadeBy, pairedHistory, type AnsweredCall } from "../paired-history.ts";
import { hash, toolAliases, type ToolAliases } from "../tool-names.ts";
import { addUserContent, attachedFiles, paragraphs } from "../user-content.ts";
import { PLAN_MODE, resumptionText, serverInstructions } from "../wording.ts";

export function encodeNative(history: readonly Message[], prompt: Prompt): EncodedRequest {
  const aliases = toolAliases(prompt.tools);
  const acceptableId = createIdMapper();
  const system = paragraphs(
    prompt.systemPrompt,
    prompt.mode === "plan" && PLAN_MODE,
    completionRule(prompt, aliases),
    ...serverInstructions(prompt),
  );
  const messages: ChatMessage[] = system ? [{ role: "system", content: system }] : [];

  for (const step of pairedHistory(history)) {
    if (step.role === "filler") addUserContent(messages, step.text);
    else if (step.role === "user") addUser(messages, step.message, aliases);
    else {
      const own = isMadeBy(step.message, prompt.model);
      const reply: ChatAssistantMessage = {
        role: "assistant",
        content: textOf(step.message),
        ...(own && reasoningOf(step.message)),
      };
      messages.push(reply);
      for (const answered of step.calls) {
        const { toolCallId, toolName, server, input, extra } = answered.call;
        const call: ChatToolCall = {
          id: acceptableId(toolCallId, own),
          type: "function",
          function: {
            name: aliases.aliasOf({ name: toolName, server }),
            arguments: JSON.stringify(isJsonObject(input) ? input : {}),
          },
          ...(own && extra && { extra_content: extra }),
        };
        (reply.tool_calls ??= []).push(call);
        messages.push({ role: "tool", tool_call_id: call.id, content: resultText(answered, aliases) });
      }
    }
  }
  return { request: { messages, ...toolFields(prompt, aliases) } };
}

export function describeNativeTool(tool: ToolDefinition): string {
  return JSON.stringify(chatTool(tool, toolAliases([tool])));
}

function completionRule({ requireCompletion, tools }: Prompt, aliases: ToolAliases): string | undefined {
  const names = tools.filter((tool) => tool.lifecycle?.completesRun).map((tool) => aliases.aliasOf(tool));
  return requireCompletion && names.length > 0
    ? `The task ends only when you call ${names.join(" or ")}.`
    : undefined;
}

function addUser(messages: ChatMessage[], message: Message, aliases: ToolAliases): void {
  const text = paragraphs(...notesOf(message, aliases), textOf(message), ...attachedFiles(message));
  const last = messages.at(-1);
  // Mistral refuses a user message directly after a tool message.
  if (last?.role === "tool") {
    if (message.content.every((part) => part.type === "note")) {
      last.content = paragraphs(last.content, text);
      return;
    }
    messages.push({ role: "assistant", content: "(Paused.)" });
  }
  addUserContent(messages, text, message);
}

function notesOf(message: Message, aliases: ToolAliases): string[] {
  return partsOf(message, "note").map((note) => {
    if (note.kind === "context") return note.text;
    if (note.kind === "resumed") return resumptionText(note.idleMs);
    const names = note.toolNames.map((name) => aliases.aliasOf({ name })).join(" or ");
    return names
      ? `[Reminder] The task ends only when you call ${names}.`
      : "[Reminder] Call a tool to go on, or give your final answer.";
  });
}

function resultText({ result, message }: AnsweredCall, aliases: ToolAliases): string {
  const text = modelText(result);
  // A tool message has no field that marks an error.
  const marked = result.isError && !/^error\b/i.test(text) ? `Error: ${text}` : text;
  return paragraphs(marked, ...(message ? notesOf(message, aliases) : []));
}

/** Reasoning goes back in the field that it came in: DeepSeek demands one that Groq refuses. */
function reasoningOf(message: Message): Partial<ChatAssistantMessage> {
  const fields: Partial<ChatAssistantMessage> = {};
  for (const { field, text, details } of partsOf(message, "reasoning")) {
    if (field && text) fields[field] = (fields[field] ?? "") + text;
    if (details?.length) fields.reasoning_details = [...(fields.reasoning_details ?? []), ...details];
  }
  return fields;
}

/**
 * A model gets its own ids back, since signatures can refer to them. Foreign and repeated ids
 * become nine letters or digits, the only form that Mistral takes.
 */
function createIdMapper(): (id: string, own: boolean) => string {
  const used = new Set<string>();
  return (id, own) => {
    let mapped = (own ? /^[\w.:-]{1,64}$/ : /^[A-Za-z0-9]{9}$/).test(id) ? id : "";
    while (!mapped || used.has(mapped)) mapped = `id${hash(`${used.size} ${id} ${mapped}`)}`;
    used.add(mapped);
    return mapped;
  };
}

function chatTool(tool: ToolDefinition, aliases: ToolAliases): ChatTool {
  return {
    type: "function",
    function: {
      name: aliases.aliasOf(tool),
      description: tool.description,
      parameters: modelSchema(tool.inputSchema),
    },
  };
}

/** DashScope, DeepSeek and vLLM refuse an empty `tools`, and a `tool_choice` without any. */
function toolFields({ tools, toolChoice }: Prompt, aliases: ToolAliases): Omit<ChatRequest, "messages"> {
  if (tools.length === 0) return {};
  const fields = { tools: tools.map((tool) => chatTool(tool, aliases)) };
  if (typeof toolChoice === "string") return { ...fields, tool_choice: toolChoice };
  const chosen = toolChoice && findTool(tools, { toolName: toolChoice.name, server: toolChoice.server });
  return chosen
    ? { ...fields, tool_choice: { type: "function", function: { name: aliases.aliasOf(chosen) } } }
    : fields;
}
