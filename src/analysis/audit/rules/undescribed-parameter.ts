import { objectOf, objectsIn, stringOf } from "../../../agent/fields.ts";
import { isJsonObject, type JsonSchema } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import { resolveReference } from "../../../protocols/model-schema.ts";
import { type AuditRule, listOf, pointAtJson } from "../rule.ts";
import { descriptionOf, isOffered, type SchemaNode } from "../subject.ts";

/** A docstring's `path: …`, `path (str): …` and `:param path:`. */
const DOCUMENTED =
  /(?<=^[ \t*`-]{0,20}|[:@]param (?:\w{1,20} )?)\w{1,64}(?=`?(?: ?\([^)]{0,80}\))?(?:[:：]| - ) ?\S)/gm;

export const undescribedParameter: AuditRule = () => (tool) => {
  const documented = new Set(tool.description.text.match(DOCUMENTED));
  const outerWords = new Map<SchemaNode, Set<string>>();

  /** A field counts as described where the parameter that holds it speaks of it. */
  function isNamedAbove(name: string, outer: SchemaNode | undefined): boolean {
    if (!outer?.parent) return false;
    if (!outerWords.has(outer)) outerWords.set(outer, new Set(descriptionOf(outer).text.match(/\w+/g)));
    return outerWords.get(outer)!.has(name) || isNamedAbove(name, outer.parent);
  }

  const bare = tool.parameters.filter((parameter) => {
    const { name, schema, parent } = parameter;
    const target = typeof schema.$ref === "string" ? resolveReference(tool.schema, schema.$ref) : {};
    const isExplained = explainsItself(schema) || hasOwnWords(target) || documented.has(name);
    return isOffered(parameter) && !isExplained && !isNamedAbove(name, parent);
  });
  const [first] = bare;
  return (
    first && {
      severity: "note",
      message: say`No description is given for ${listOf([...new Set(bare.map(({ name }) => name))])}.`,
      remedy: say`Give each parameter a "description": what it means, and its format or unit.`,
      at: pointAtJson(first.path, first.schema),
    }
  );
};

/** A constant leaves nothing to explain, and an object's fields are judged one by one. */
function hasOwnWords({ description, properties, const: constant }: JsonSchema): boolean {
  return Boolean(stringOf(description)?.trim()) || isJsonObject(properties) || constant !== undefined;
}

function explainsItself(schema: JsonSchema): boolean {
  const inner = [...objectsIn(schema.anyOf ?? schema.oneOf ?? schema.allOf), objectOf(schema.items)];
  return hasOwnWords(schema) || inner.some((branch) => "$ref" in branch || hasOwnWords(branch));
}
