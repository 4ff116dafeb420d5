import { objectOf } from "../../agent/fields.ts";
import { partsOf, textOf, type Message } from "../../agent/message.ts";
import type { ModelRequest, RequestMessage, RequestTool } from "../../agent/model-request.ts";
import { modelImages, modelText, paragraphs } from "../../agent/model-text.ts";
import type { EncodedRequest, Prompt } from "../../agent/protocol.ts";
import { toolText } from "../../agent/tokens.ts";
import { findTool, type ToolDefinition } from "../../agent/tool.ts";
import { modelSchema } from "../model-schema.ts";
import { isMadeBy, pairedHistory, type HistoryEntry } from "../paired-history.ts";
import { toolAliases, type ToolAliases } from "../tool-names.ts";
import { attachedFiles, PLAN_MODE, resumptionText, serverInstructions } from "../wording.ts";

export function encodeNative(history: readonly Message[], prompt: Prompt): EncodedRequest {
  const aliases = toolAliases(prompt.tools);
  const system = paragraphs(
    prompt.systemPrompt,
    prompt.mode === "plan" && PLAN_MODE,
    completionRule(prompt, aliases),
    ...serverInstructions(prompt),
  );
  const messages: RequestMessage[] = system ? [{ role: "system", text: system }] : [];
  for (const step of pairedHistory(history)) messages.push(...messagesOf(step, prompt, aliases));
  const tools = prompt.tools.map((tool) => requestTool(tool, aliases));
  return { request: { messages, tools, toolChoice: choiceOf(prompt, aliases) } };
}

export function describeNativeTool(tool: ToolDefinition): string {
  return toolText(requestTool(tool, toolAliases([tool])));
}

function completionRule({ requireCompletion, tools }: Prompt, aliases: ToolAliases): string | undefined {
  const names = tools.filter((tool) => tool.lifecycle?.completesRun).map((tool) => aliases.aliasOf(tool));
  return requireCompletion && names.length > 0
    ? `The task ends only when you call ${names.join(" or ")}.`
    : undefined;
}

function messagesOf(step: HistoryEntry, { model }: Prompt, aliases: ToolAliases): RequestMessage[] {
  if (step.role === "filler") return [{ role: "user", text: step.text }];
  const { message } = step;
  if (step.role === "user") {
    const text = paragraphs(...notesOf(message, aliases), textOf(message), ...attachedFiles(message));
    const isNote = message.content.every((part) => part.type === "note");
    return [{ role: "user", text, images: partsOf(message, "image"), isNote }];
  }
  const calls = step.calls.map(({ call: { toolCallId, toolName, server, input, extra } }) => ({
    id: toolCallId,
    name: aliases.aliasOf({ name: toolName, server }),
    input: objectOf(input),
    extra,
  }));
  const own = isMadeBy(message, model)
    ? { reasoning: partsOf(message, "reasoning"), verbatim: message.turn?.verbatim }
    : undefined;
  return [
    { role: "assistant", text: textOf(message), calls, own },
    ...step.calls.map(({ call, result, message: source }): RequestMessage => ({
      role: "tool",
      callId: call.toolCallId,
      text: paragraphs(modelText(result), ...(source ? notesOf(source, aliases) : [])),
      isError: result.isError,
      resultImages: modelImages(result),
    })),
  ];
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

function requestTool(tool: ToolDefinition, aliases: ToolAliases): RequestTool {
  return {
    name: aliases.aliasOf(tool),
    description: tool.description,
    parameters: modelSchema(tool.inputSchema),
  };
}

function choiceOf({ tools, toolChoice }: Prompt, aliases: ToolAliases): ModelRequest["toolChoice"] {
  if (typeof toolChoice !== "object") return toolChoice;
  const chosen = findTool(tools, { toolName: toolChoice.name, server: toolChoice.server });
  return chosen && { name: aliases.aliasOf(chosen) };
}
