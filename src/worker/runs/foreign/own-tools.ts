import { sortedJson } from "../../../agent/json.ts";
import type { UserTool } from "../../../agent/settings.ts";
import { definitionOf, type Tool, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { NO_RESULT } from "../../../formats/capture/canned-tools.ts";
import { CLOSING_TAGS, QUESTION_TAG } from "../../../protocols/xml/vocabulary.ts";
import type { AvailableTool } from "../../host.ts";

/**
 * Puts a captured turn's `own` tools first, in their order. `initial` are the canned tools as the import made
 * them: one that is gone or differs is the user's doing, and one that the turn did not have is not offered.
 */
export function withOwnTools(
  available: readonly AvailableTool[],
  own: readonly ToolDefinition[],
  initial: readonly UserTool[],
): AvailableTool[] {
  const imported = new Map(initial.map((tool) => [toolKey(tool), sortedJson(definitionOf(tool))]));
  const isAsImported = ({ tool }: AvailableTool) =>
    imported.get(toolKey(tool)) === sortedJson(definitionOf(tool));
  // A real tool never answers for a captured one merely because it has its name. Asking the user is harmless.
  const standIns = new Map(
    available
      .filter(
        ({ source, tool }) => source === "user" || (source === "built-in" && tool.name === QUESTION_TAG),
      )
      .map((entry) => [toolKey(entry.tool), entry]),
  );
  const offered = own.flatMap((definition): AvailableTool[] => {
    const entry = standIns.get(toolKey(definition));
    if (!entry) return imported.has(toolKey(definition)) ? [] : [withoutResult(definition)];
    const isEdited = entry.source === "user" && !isAsImported(entry);
    const tool = { ...entry.tool, ...(isEdited ? { sentAs: definition.sentAs } : definition) };
    return [{ ...entry, tool, onByDefault: true }];
  });
  const taken = new Set(offered.map(({ tool }) => toolKey(tool)));
  const others = available
    .filter(({ tool }) => !taken.has(toolKey(tool)))
    .map((entry) => (isAsImported(entry) ? { ...entry, onByDefault: false } : entry));
  return [...offered, ...others];
}

/** A tool that the model may call, and that does nothing. */
export function idleTool(definition: ToolDefinition): Tool {
  const closes = Object.values(CLOSING_TAGS).some(({ name }) => name === definition.name);
  return { ...definition, ...(closes && { lifecycle: { completesRun: true } }), execute: () => NO_RESULT };
}

function withoutResult(definition: ToolDefinition): AvailableTool {
  const grantKey = `canned:${definition.name}`;
  return { tool: idleTool(definition), source: "user", onByDefault: true, asks: "no", grantKey };
}
