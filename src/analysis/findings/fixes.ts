import { say } from "../../agent/say.ts";
import type { Settings, Setup } from "../../agent/settings.ts";
import { settingKey, type ToolDefinition, toolKey } from "../../agent/tool.ts";
import { FUNCTION_CALLING, isDialectName, XML_MODE } from "../../protocols/catalogue.ts";
import type { Fix } from "./finding.ts";

export const rerun = (label: string, patch: Partial<Settings>): Fix => ({ kind: "rerun", label, patch });

export function reword(tool: { name: string; server?: string }): Fix {
  return { kind: "reword", label: say`Reword ${tool.name}`, toolKey: toolKey(tool) };
}

export function offer(tool: NonNullable<Setup["withheld"]>[number]): Fix {
  return tool.reason === "plan-mode"
    ? rerun(say`Retry in Act mode`, { mode: "act" })
    : rerun(say`Switch it on and retry`, { tools: { [settingKey(tool)]: { enabled: true } } });
}

export function withhold(tool: ToolDefinition): Fix {
  return rerun(say`Retry without ${toolKey(tool)}`, { tools: { [settingKey(tool)]: { enabled: false } } });
}

export function editResult(toolCallId: string): Fix {
  return { kind: "edit-result", label: say`Edit the result`, toolCallId };
}

/** XML mode in the dialect that a model wrote by itself, if that can be asked for. An edited template would go on teaching another. */
export function useDialect(dialect: string | undefined, setup: Setup | undefined): Fix[] {
  if (!dialect || !isDialectName(dialect) || setup?.settings.xmlTemplate !== undefined) return [];
  return [rerun(say`Retry in the ${dialect} dialect`, { protocol: XML_MODE, dialect })];
}

export const CHOOSE_MODEL: Fix = { kind: "choose-model", label: say`Try another model` };
export const EDIT_REPLY: Fix = { kind: "edit-reply", label: say`Edit the reply` };
export const OPEN_TOOLS: Fix = { kind: "open", label: say`Review the tools`, panel: "tools" };
export const OPEN_SETTINGS: Fix = { kind: "open", label: say`Review the settings`, panel: "settings" };
export const RUN_AGAIN = rerun(say`Run the turn again`, {});
export const USE_XML = rerun(say`Retry in XML mode`, { protocol: XML_MODE });
export const USE_NATIVE = rerun(say`Retry with function calling`, { protocol: FUNCTION_CALLING });
export const BE_LENIENT = rerun(say`Retry without strict mode`, { strict: false });
