import { objectOf } from "../../agent/fields.ts";
import type { JsonSchema } from "../../agent/json.ts";
import { type Message, partsOf, type ToolCallPart } from "../../agent/message.ts";
import { outputText } from "../../agent/model-text.ts";
import type { UserTool } from "../../agent/settings.ts";
import { calledKey, type ToolDefinition, toolKey } from "../../agent/tool.ts";
import { PROTOCOL_TAGS, QUESTION_TAG } from "../../protocols/xml/vocabulary.ts";

export const NO_RESULT = "The capture that this tool came from holds no result of it.";

/**
 * Stand-ins for another agent's tools, each giving the last result that the capture has of it. A tool
 * that was called and never described gets the parameters that its calls used.
 */
export function cannedTools(
  described: readonly ToolDefinition[],
  messages: readonly Message[],
  noResult = NO_RESULT,
): UserTool[] {
  const tools = new Map(described.map((tool) => [toolKey(tool), tool]));
  const parameters = new Map<string, Map<string, JsonSchema>>();
  const results = new Map<string, string>();
  const calls = new Map<string, ToolCallPart>();

  for (const message of messages) {
    for (const call of partsOf(message, "tool-call")) {
      calls.set(call.toolCallId, call);
      const { toolName: name, server, input, mistake } = call;
      const key = toolKey({ name, server });
      if (mistake || !name || (tools.has(key) && !parameters.has(key))) continue;
      tools.set(key, { name, ...(server !== undefined && { server }), description: "", inputSchema: {} });
      const known = parameters.get(key) ?? new Map<string, JsonSchema>();
      parameters.set(key, known);
      for (const [parameter, value] of Object.entries(objectOf(input)))
        if (!known.has(parameter)) known.set(parameter, schemaOf(value));
    }
    for (const { toolCallId, output, isError } of partsOf(message, "tool-result")) {
      const call = calls.get(toolCallId);
      if (call && !isError) results.set(calledKey(call), outputText(output));
    }
  }

  return [...tools]
    .filter(([key]) => !PROTOCOL_TAGS.has(key) && key !== QUESTION_TAG)
    .map(([key, tool]) => {
      const seen = parameters.get(key);
      const inputSchema = seen ? { type: "object", properties: Object.fromEntries(seen) } : tool.inputSchema;
      return { ...tool, inputSchema, body: { kind: "canned", result: results.get(key) ?? noResult } };
    });
}

function schemaOf(value: unknown): JsonSchema {
  if (value === null) return {};
  return Array.isArray(value) ? { type: "array", items: {} } : { type: typeof value };
}
