import { sortedJson, withoutUndefined } from "../../agent/json.ts";
import type { Settings, ToolSetting, UserTool } from "../../agent/settings.ts";

type Tools = Settings["tools"];

/** What a new conversation takes over from earlier ones. */
export type Carried = Partial<Pick<Settings, "model" | "protocol" | "dialect" | "tools" | "userTools">>;

/**
 * The defaults that a change of settings rewrites. Of the tools, only what the user has just changed
 * is carried: the rest of a conversation's list may have come from somebody's file.
 */
export function carriedBy(change: Partial<Settings>, before: Settings, defaults: Settings): Carried {
  const { model, protocol, dialect, tools, userTools } = change;
  return {
    ...(model && { model }),
    ...(protocol && { protocol }),
    ...("dialect" in change && { dialect }),
    ...(tools && { tools: carryTools(before.tools, tools, defaults.tools) }),
    ...(userTools && { userTools: carryUserTools(before.userTools, userTools, defaults.userTools) }),
  };
}

function carryTools(before: Tools, after: Tools, defaults: Tools): Tools {
  const entries = Object.keys({ ...defaults, ...after }).map((key) => {
    const fields = Object.keys({ ...defaults[key], ...after[key] }) as (keyof ToolSetting)[];
    const carried = fields.map((field) => {
      const isSame = sortedJson(before[key]?.[field]) === sortedJson(after[key]?.[field]);
      return [field, (isSame ? defaults : after)[key]?.[field]];
    });
    return [key, withoutUndefined<ToolSetting>(Object.fromEntries(carried))] as const;
  });
  return Object.fromEntries(entries.filter(([, setting]) => Object.keys(setting).length > 0));
}

function carryUserTools(before: UserTool[], after: UserTool[], defaults: UserTool[]): UserTool[] {
  const known = new Set(before.map((tool) => JSON.stringify(tool)));
  const kept = new Set(after.map(({ name }) => name));
  const carried = new Map(defaults.map((tool) => [tool.name, tool]));
  for (const { name } of before) if (!kept.has(name)) carried.delete(name);
  for (const tool of after) if (!known.has(JSON.stringify(tool))) carried.set(tool.name, tool);
  return [...carried.values()];
}
