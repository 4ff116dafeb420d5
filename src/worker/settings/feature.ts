import type { JsonSchema } from "../../agent/json.ts";
import type { PresetSettings } from "../../formats/schemas/settings.ts";
import { dialectNamed } from "../../protocols/index.ts";
import { schemaProblem } from "../../agent/schema-problem.ts";
import type { Host } from "../host.ts";
import { outputTool } from "../runs/output-tool.ts";

/** A prompt, tools, a model and a protocol under a name. Like all settings, it grants nothing. */
export interface SavedPreset {
  name: string;
  settings: PresetSettings;
}

/** The settings panel's presets, defaults and checks. */
export default function settingsFeature({ profile }: Host) {
  const stored = profile.collection<SavedPreset>("presets");
  const api = {
    presets: async (): Promise<SavedPreset[]> =>
      (await stored.entries()).map(([name, { settings }]) => ({ name, settings })),
    savePreset: (preset: SavedPreset): Promise<void> => stored.put(preset.name, preset),
    removePreset: (name: string): Promise<void> => stored.delete(name),

    defaultXmlTemplate: (dialect: string | undefined): string => dialectNamed(dialect).template,

    outputSchemaProblem(schema: JsonSchema): string | undefined {
      const { inputSchema } = outputTool(schema);
      const problem = schemaProblem(inputSchema);
      // The place is given within the user's schema, not within the object that wraps it.
      return inputSchema === schema ? problem : problem?.replace("properties.result.", "");
    },
  };
  return { api };
}
