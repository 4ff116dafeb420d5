import { type ToolDefinition, toolKey } from "../../agent/tool.ts";
import type { SentTool } from "../../apis/sent-prompt.ts";
import { toolAliases } from "../../protocols/tool-names.ts";
import { splitClineName } from "./read-turn.ts";

/** Gives each tool the name that it was sent under, so that the history and the reply use it too. */
export function namedAsSent(tools: readonly ToolDefinition[], sent: readonly SentTool[]): ToolDefinition[] {
  const names = new Map(sent.map(({ name }) => [toolKey(splitClineName(name)), name]));
  const aliases = toolAliases(tools);
  return tools.map((tool) => {
    const sentAs = names.get(toolKey(tool));
    return sentAs === undefined || sentAs === aliases.aliasOf(tool) ? tool : { ...tool, sentAs };
  });
}
