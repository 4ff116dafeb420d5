import type { CallGrammar } from "../../agent/model.ts";
import type { Prompt } from "../../agent/protocol.ts";
import { findTool, type ToolDefinition } from "../../agent/tool.ts";
import { propertiesOf, requiredOf } from "../model-schema.ts";
import { takesJson } from "./describe-tool.ts";
import { mcpAddress } from "./render-call.ts";
import { JSON_PARAMETER, MCP_TAG, type Vocabulary } from "./vocabulary.ts";

export function callGrammar(
  { tools, toolChoice, strict }: Prompt,
  vocabulary: Vocabulary,
): CallGrammar | undefined {
  if (strict || tools.length === 0) return undefined;
  const chosen =
    typeof toolChoice === "object" &&
    findTool(tools, { toolName: toolChoice.name, server: toolChoice.server });
  const offered = chosen ? [chosen] : tools;
  const tagOf = (tool: ToolDefinition) => (tool.server === undefined ? vocabulary.tagOf(tool.name) : MCP_TAG);

  const calls = offered.map((tool): CallGrammar["calls"][number] => {
    const tag = tagOf(tool);
    const schema = vocabulary.schemaOf(tool);
    if (tool.server === undefined && !takesJson(schema)) {
      const required = requiredOf(schema);
      const parameters = [...propertiesOf(schema)].map(([name, inner]) => ({
        name,
        schema: inner,
        required: required.includes(name),
      }));
      return { begin: `<${tag}>\n`, body: { kind: "tags", parameters }, end: `</${tag}>` };
    }
    const address = tool.server === undefined ? [] : mcpAddress(tool.server, tool.name);
    return {
      begin: [`<${tag}>`, ...address, `<${JSON_PARAMETER}>`].join("\n"),
      body: { kind: "json", schema },
      end: `</${JSON_PARAMETER}>\n</${tag}>`,
    };
  });
  return { triggers: [...new Set(offered.map((tool) => `<${tagOf(tool)}>`))], calls };
}
