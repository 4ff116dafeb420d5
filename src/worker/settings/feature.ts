import type { JsonSchema } from "../../agent/json.ts";
import { DEFAULT_XML_TEMPLATE } from "../../protocols/xml/template.ts";
import { schemaProblem } from "../../tools/user/schema-problem.ts";
import type { Host } from "../host.ts";
import { outputTool } from "../runs/output-tool.ts";
import { savedPresets } from "./saved-presets.ts";

/** What the settings panel cannot know by itself. */
export default function settingsFeature(host: Host) {
  const api = {
    ...savedPresets(host.profile),

    defaultXmlTemplate: (): string => DEFAULT_XML_TEMPLATE,

    outputSchemaProblem(schema: JsonSchema): string | undefined {
      const { inputSchema } = outputTool(schema);
      const problem = schemaProblem(inputSchema);
      // The place is given within the user's schema, not within the object that wraps it.
      return inputSchema === schema ? problem : problem?.replace("properties.result.", "");
    },
  };
  return { api };
}
