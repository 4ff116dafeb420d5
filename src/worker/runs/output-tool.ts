import { isJsonObject, type JsonSchema, withoutUndefined } from "../../agent/json.ts";
import type { Tool } from "../../agent/tool.ts";

/** Its result is the run's structured output. */
const OUTPUT_TOOL_NAME = "submit_result";

/** The tool through which a model hands in JSON of the user's shape. The loop does the validating. */
export function outputTool(schema: JsonSchema): Tool {
  // Arguments are always an object, so any other shape travels inside one.
  const direct = schema.type === "object" || (schema.type === undefined && "properties" in schema);
  return {
    name: OUTPUT_TOOL_NAME,
    description: "Hands in the final result and ends the task. Call it once you have everything.",
    inputSchema: direct ? schema : wrapped(schema),
    readOnly: true,
    lifecycle: { completesRun: true },
    execute: (input) => (!direct && isJsonObject(input) ? input.result : input),
  };
}

function wrapped({ $schema, $defs, definitions, ...result }: JsonSchema): JsonSchema {
  const rootKeys = withoutUndefined({ $schema, $defs, definitions });
  return { ...rootKeys, type: "object", properties: { result }, required: ["result"] };
}
