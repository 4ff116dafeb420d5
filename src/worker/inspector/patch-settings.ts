import type { Settings } from "../../agent/settings.ts";

/** Unlike a spread, it keeps the sampling values and tool settings that the patch does not mention. */
export function patchSettings(settings: Settings, patch: Partial<Settings>): Settings {
  const tools = Object.entries(patch.tools ?? {}).map(
    ([key, tool]) => [key, { ...settings.tools[key], ...tool }] as const,
  );
  return {
    ...settings,
    ...patch,
    sampling: { ...settings.sampling, ...patch.sampling },
    tools: { ...settings.tools, ...Object.fromEntries(tools) },
  };
}
