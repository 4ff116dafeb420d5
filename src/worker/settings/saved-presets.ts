import type { PresetSettings } from "../../formats/schemas/settings.ts";
import type { Profile } from "../profile/profile.ts";

/** A prompt, tools, a model and a protocol under a name. Like all settings, it grants nothing. */
export interface SavedPreset {
  name: string;
  settings: PresetSettings;
}

export function savedPresets(profile: Profile) {
  const stored = profile.collection<SavedPreset>("presets");
  return {
    presets: async (): Promise<SavedPreset[]> =>
      (await stored.entries()).map(([name, { settings }]) => ({ name, settings })),
    savePreset: (preset: SavedPreset): Promise<void> => stored.put(preset.name, preset),
    removePreset: (name: string): Promise<void> => stored.delete(name),
  };
}
