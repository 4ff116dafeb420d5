import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseSync, Visitor } from "vite";
import { patternOf } from "../../../src/ui/i18n/catalogue.ts";

/** Every sentence under a folder that is marked with `t` or `say`: its file, by its pattern. */
export function markedSentences(folder: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!/\.tsx?$/.test(name)) continue;
    const { program } = parseSync(name, readFileSync(join(folder, name), "utf8"));
    new Visitor({
      TaggedTemplateExpression({ tag, quasi }) {
        if (tag.type !== "Identifier" || !["t", "say"].includes(tag.name)) return;
        found.set(patternOf(quasi.quasis.map(({ value }) => value.cooked ?? "")), name);
      },
    }).visit(program);
  }
  return found;
}
