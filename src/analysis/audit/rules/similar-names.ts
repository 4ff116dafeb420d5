import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { type AuditRule, pointAt, short } from "../rule.ts";
import { namesTheOther } from "../subject.ts";
import { meaningOf, wordsOf } from "../words.ts";

export const similarNames: AuditRule = (all) => {
  const firsts = new Map(all.toReversed().map((tool) => [stemOf(tool.name), tool]));
  return (tool) => {
    const twin = firsts.get(stemOf(tool.name))!;
    const other = toolKey(twin.definition);
    if (other === toolKey(tool.definition) || namesTheOther(tool, twin)) return undefined;
    return {
      severity: "warning",
      message: say`The name is nearly the same as ${short(other)}, and models mix up such tools.`,
      remedy: say`Keep one, rename one, or say in its description when to use the other.`,
      at: pointAt({ path: "name", text: tool.name }),
    };
  };
};

/** Case, separators, word order, plurals, synonyms and a version at the end do not tell two names apart. */
function stemOf(name: string): string {
  const words = wordsOf(
    name.replace(/(?:[\s_.-]v|(?<=[a-z])V)\d+$|(?<=[a-z]{3})2$|[_-](?:new|old|alt)$/, ""),
  );
  const meanings = words.map(meaningOf);
  // With "to" or "from", the order is the meaning: json_to_csv is not csv_to_json.
  const isOrdered = words.some((word) => /^(?:to|from|by|for|of|in|\d+)$/.test(word));
  return (isOrdered ? meanings : meanings.toSorted()).join("") || name;
}
