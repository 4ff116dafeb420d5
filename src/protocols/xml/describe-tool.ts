import type { JsonSchema } from "../../agent/json.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { modelSchema, propertiesOf, requiredOf } from "../model-schema.ts";
import { isTagName } from "../reading/scanner.ts";
import { JSON_PARAMETER, Vocabulary } from "./vocabulary.ts";

/** Parameters that have no fixed names, or names that no tag can carry, go in one JSON object. */
export function takesJson(schema: JsonSchema): boolean {
  const names = [...propertiesOf(schema).keys()];
  return names.length === 0 ? Boolean(schema.additionalProperties) : !names.every(isTagName);
}

export function describeXmlTool(tool: ToolDefinition): string {
  const schema = modelSchema(tool.inputSchema);
  const lines = (...texts: string[]) => texts.filter(Boolean).join("\n");
  if (tool.server !== undefined)
    return lines(
      `### ${tool.name} (server: ${tool.server})`,
      tool.description,
      `Arguments: ${JSON.stringify(schema)}`,
    );

  const tag = new Vocabulary([tool]).tagOf(tool.name);
  const parameters = takesJson(schema)
    ? new Map<string, JsonSchema>([[JSON_PARAMETER, schema]])
    : propertiesOf(schema);
  const required = takesJson(schema) ? [JSON_PARAMETER] : requiredOf(schema);
  return lines(
    `## ${tag}`,
    tool.description,
    ...[...parameters].map(([name, inner]) => describeParameter(name, inner, required.includes(name))),
    `<${tag}>`,
    ...[...parameters.keys()].map((name) => `<${name}>...</${name}>`),
    `</${tag}>`,
  );
}

function describeParameter(
  name: string,
  { type, description, title: _title, ...rules }: JsonSchema,
  required: boolean,
): string {
  const facts = [
    [type]
      .flat()
      .filter((it) => typeof it === "string")
      .join(" or "),
    required ? "required" : "optional",
    Object.keys(rules).length > 0 && JSON.stringify(rules),
  ];
  return `- ${name} (${facts.filter(Boolean).join(", ")})${typeof description === "string" ? `: ${description}` : ""}`;
}
