import { parameterWordings, reworded } from "../agent/reword.ts";
import type { Settings } from "../agent/settings.ts";
import { settingKey, shownName, type ToolDefinition } from "../agent/tool.ts";

/** One text of a definition that a wording replaces. */
export interface WordingChange {
  tool: string;
  /** `name`, `description`, or one of them or `enum` after a parameter's path. */
  field: string;
  before: string;
  after: string;
}

export function wordingChanges(
  tools: readonly ToolDefinition[],
  wordings: Settings["tools"],
): WordingChange[] {
  return tools.flatMap((tool) => {
    const wording = wordings[settingKey(tool)];
    if (!wording) return [];
    const [before, after] = [textsOf(tool), textsOf(reworded(tool, wording))];
    return [...after]
      .map(([field, text]) => ({ tool: tool.name, field, before: before.get(field) ?? "", after: text }))
      .filter((change) => change.before !== change.after);
  });
}

/** In the manner of a unified diff, with a tool's field in place of a file's lines. */
export function writeChanges(changes: readonly WordingChange[]): string {
  const marked = (mark: string, text: string) =>
    text ? text.split("\n").map((line) => `${mark} ${line}`) : [];
  return changes
    .flatMap(({ tool, field, before, after }) => [
      `@@ ${tool}: ${field} @@`,
      ...marked("-", before),
      ...marked("+", after),
    ])
    .join("\n");
}

function textsOf(tool: ToolDefinition): Map<string, string> {
  const texts = new Map([
    ["name", shownName(tool)],
    ["description", tool.description],
  ]);
  for (const [path, { description, enum: choices }] of parameterWordings(tool)) {
    texts.set(`${path}.description`, description);
    texts.set(`${path}.enum`, choices.length > 0 ? JSON.stringify(choices) : "");
  }
  return texts;
}
