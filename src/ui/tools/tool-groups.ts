import type { Settings, ToolSetting } from "../../agent/settings.ts";
import { settingKey } from "../../worker/client.ts";
import type { ToolEntry } from "../../worker/tools/view.ts";

export interface ToolGroup {
  id: string;
  source: ToolEntry["source"];
  /** Present on an MCP server's group. */
  server?: string;
  entries: ToolEntry[];
}

/** MCP tools by server, then the others by source. The user's group is there even when empty, to hold its buttons. */
export function groupTools(entries: readonly ToolEntry[], query = ""): ToolGroup[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const groups = new Map<string, ToolGroup>(
    (["built-in", "workspace", "user"] as const).map((source) => [
      source,
      { id: source, source, entries: [] },
    ]),
  );
  for (const entry of entries) {
    const text = `${entry.key} ${entry.description}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    const server = entry.source === "mcp" ? entry.server : undefined;
    const id = server === undefined ? entry.source : `mcp/${server}`;
    const group = groups.get(id) ?? { id, source: entry.source, server, entries: [] };
    groups.set(id, group);
    group.entries.push(entry);
  }
  return [...groups.values()]
    .filter((group) => group.entries.length > 0 || (group.source === "user" && words.length === 0))
    .sort((one, other) => Number(other.source === "mcp") - Number(one.source === "mcp"));
}

export function isOn(entry: ToolEntry, { tools }: Pick<Settings, "tools">): boolean {
  return tools[settingKey(entry)]?.enabled ?? entry.onByDefault;
}

/** Whether the next request would carry it. */
export function isOffered(entry: ToolEntry, settings: Pick<Settings, "tools" | "mode">): boolean {
  return isOn(entry, settings) && (settings.mode === "act" || entry.readOnly === true);
}

/** `undefined` unsets a key, and a setting with nothing left in it goes. */
export function withSetting(
  tools: Settings["tools"],
  keys: readonly string[],
  change: ToolSetting,
): Settings["tools"] {
  const next = new Map(Object.entries(tools));
  for (const key of keys) {
    const set = Object.entries({ ...next.get(key), ...change }).filter(([, value]) => value !== undefined);
    if (set.length > 0) next.set(key, Object.fromEntries(set));
    else next.delete(key);
  }
  return Object.fromEntries(next);
}
