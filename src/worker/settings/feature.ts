import type { JsonSchema } from "../../agent/json.ts";
import { toolKey } from "../../agent/tool.ts";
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

    /** The tools that are switched on, one of which a request may be made to call. */
    async enabledTools(conversationId: string): Promise<{ name: string; server?: string }[]> {
      const [{ conversation, workspace }, runs] = await Promise.all([
        host.sessions.get(conversationId),
        host.feature("runs"),
      ]);
      const { settings } = conversation;
      const { available } = await runs.listTools({ conversationId, settings, workspace });
      return available
        .filter(({ tool, onByDefault }) => settings.tools[toolKey(tool)]?.enabled ?? onByDefault)
        .map(({ tool: { name, server } }) => ({ name, ...(server !== undefined && { server }) }));
    },
  };
  return { api };
}
