import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { toolAliases } from "../../../protocols/tool-names.ts";
import { quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { USE_XML } from "../fixes.ts";

export const renamedTool: Rule = ({ setup, sent }) => {
  const aliases = toolAliases(setup?.tools ?? []);
  const renamed = (sent?.tools ?? []).flatMap((entry) => {
    const tool = aliases.toolOf(entry.name);
    return tool && (tool.renamed ?? tool.name) !== entry.name ? [{ tool, entry }] : [];
  });
  const [first] = renamed;
  if (!first) return [];
  return {
    severity: "note",
    standing: true,
    aboutDefinitions: true,
    title:
      renamed.length === 1
        ? say`The tool ${toolKey(first.tool)} was renamed to ${first.entry.name}`
        : say`${renamed.length} tools were renamed`,
    explanation: say`Providers refuse a function name that is shared, too long, or more than letters, digits, _ and -. A prompt that uses the original name speaks of a tool that the model cannot find.`,
    evidence: quotePhrase("definition", first.entry.json, first.entry.name),
    fixes: [USE_XML],
  };
};
