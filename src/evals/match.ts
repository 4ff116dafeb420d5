import { clip } from "../agent/clip.ts";
import { asText, objectOf, objectsIn } from "../agent/fields.ts";
import { isJsonObject, type JsonObject, jsonTypeOf } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import { unlessThrown } from "../agent/unless-thrown.ts";
import type { Path } from "./json-source.ts";
import type { Matching } from "./suite.ts";

export interface Mismatch {
  kind: "missing-parameter" | "unexpected-parameter" | "wrong-type" | "wrong-value";
  detail: string;
}

const MATCHER_KEYS = ["$oneOf", "$any", "$pattern", "$optional"];

function isMatcher(pattern: unknown): pattern is JsonObject {
  return isJsonObject(pattern) && MATCHER_KEYS.some((key) => key in pattern);
}

/**
 * Why a value does not fit a pattern. A pattern is the value itself, in which any part may be
 * `{"$oneOf": […]}`, `{"$any": true}` or `{"$pattern": "a regular expression"}`, each with `"$optional": true`.
 */
export function findMismatch(
  pattern: unknown,
  value: unknown,
  matching: Matching,
  path = "",
): Mismatch | undefined {
  const differs = (kind: Mismatch["kind"]) => ({
    kind,
    detail: say`The parameter ${path} is ${brief(value)}, not ${brief(isMatcher(pattern) ? pattern.$oneOf : pattern)}.`,
  });
  if (isMatcher(pattern)) {
    if (typeof pattern.$pattern === "string") {
      if (new RegExp(pattern.$pattern, "u").test(asText(value))) return undefined;
      const detail = say`The parameter ${path} is ${brief(value)}, which does not match ${brief(pattern.$pattern)}.`;
      return { kind: "wrong-value", detail };
    }
    if (!Array.isArray(pattern.$oneOf)) return undefined;
    const found = pattern.$oneOf.map((option) => findMismatch(option, value, matching, path));
    if (found.includes(undefined)) return undefined;
    if (found.length === 1) return found[0];
    return differs(
      found.length > 0 && found.every((it) => it?.kind === "wrong-type") ? "wrong-type" : "wrong-value",
    );
  }
  if (jsonTypeOf(pattern) !== jsonTypeOf(value)) return differs("wrong-type");

  if (isJsonObject(pattern) && isJsonObject(value)) {
    const inner = (key: string) => (path ? `${path}.${key}` : key);
    const entries = Object.entries(pattern);
    const missing = entries.find(([key, it]) => !Object.hasOwn(value, key) && !mayBeAbsent(it, matching));
    if (missing)
      return { kind: "missing-parameter", detail: say`The parameter ${inner(missing[0])} is missing.` };
    const extra = Object.keys(value).find((key) => !Object.hasOwn(pattern, key));
    if (extra !== undefined)
      return { kind: "unexpected-parameter", detail: say`The parameter ${inner(extra)} was not expected.` };
    return Object.keys(value)
      .map((key) => findMismatch(pattern[key], value[key], matching, inner(key)))
      .find(Boolean);
  }
  if (Array.isArray(pattern) && Array.isArray(value)) {
    if (pattern.length !== value.length) return differs("wrong-value");
    return pattern
      .map((item, index) => findMismatch(item, value[index], matching, `${path}[${index}]`))
      .find(Boolean);
  }
  return comparable(pattern, matching) === comparable(value, matching) ? undefined : differs("wrong-value");
}

/** Where BFCL's answer is `null`, none will do too, since an optional parameter's `null` is left out on reading. */
function mayBeAbsent(pattern: unknown, matching: Matching): boolean {
  if (isMatcher(pattern) && pattern.$optional) return true;
  const options = isMatcher(pattern) ? pattern.$oneOf : [pattern];
  return matching === "bfcl" && Array.isArray(options) && options.includes(null);
}

/**
 * A misspelt or unknown matcher would be taken for a literal object, which no model ever gives. Where the
 * tool's `schema` takes such an object, as for a database's filter, it is one.
 */
export function patternProblem(pattern: unknown, schema: unknown, path: Path): [Path, string] | undefined {
  if (typeof pattern !== "object" || pattern === null) return undefined;
  const keys = Object.keys(pattern);
  if (keys.some((key) => /^\$(one_?of|any|pattern|optional)$/i.test(key))) {
    const { $oneOf, $any, $pattern } = pattern as JsonObject;
    const isWhole = Array.isArray($oneOf) || $any === true || typeof $pattern === "string";
    if (!isWhole || keys.filter((key) => key !== "$optional").length > 1)
      return [
        path,
        say`Write "$oneOf" with a list, "$any" with true or "$pattern" with a text, and beside it at most "$optional".`,
      ];
    if (typeof $pattern === "string" && !unlessThrown(() => new RegExp($pattern, "u")))
      return [
        [...path, "$pattern"],
        say`This is no regular expression. Write it as JavaScript reads one with the flag u, without slashes around it.`,
      ];
    return [$oneOf ?? []]
      .flat()
      .map((option, at) => patternProblem(option, schema, [...path, "$oneOf", at]))
      .find(Boolean);
  }
  const { properties, items } = objectOf(schema);
  const unknown = keys.find((key) => key.startsWith("$") && !(key in objectOf(properties)));
  if (unknown !== undefined && !takesAnyObject(schema))
    return [
      [...path, unknown],
      say`There is no matcher ${unknown}. Give the value itself, "$oneOf" with a list, "$any" with true or "$pattern" with a text.`,
    ];
  return Object.entries(pattern)
    .map(([key, inner]) =>
      Array.isArray(pattern)
        ? patternProblem(inner, items, [...path, Number(key)])
        : patternProblem(inner, objectOf(properties)[key], [...path, key]),
    )
    .find(Boolean);
}

function takesAnyObject(schema: unknown): boolean {
  const { type = "object", anyOf, oneOf, additionalProperties } = objectOf(schema);
  const options = objectsIn(anyOf ?? oneOf);
  if (options.length > 0) return options.some(takesAnyObject);
  return [type].flat().includes("object") && additionalProperties !== false;
}

/** BFCL ignores case, spaces, these marks and the kind of quote. */
function comparable(value: unknown, matching: Matching): unknown {
  if (matching !== "bfcl" || typeof value !== "string") return value;
  return value
    .toLowerCase()
    .replace(/[ *,./^_-]/g, "")
    .replaceAll("'", '"');
}

function brief(value: unknown): string {
  return clip(JSON.stringify(value) ?? "", 80);
}
