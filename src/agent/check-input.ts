import { type OutputUnit, Validator } from "@cfworker/json-schema";
import { pointerSteps } from "./json-pointer.ts";
import { isJsonObject, type JsonSchema } from "./json.ts";
import type { Mistake, MistakeKind } from "./message.ts";
import type { ToolDefinition } from "./tool.ts";

const MOST_PROBLEMS = 5;

/** Their errors only say that something inside them failed, and that is reported too. */
const WRAPPERS = new Set([
  "properties",
  "patternProperties",
  "items",
  "prefixItems",
  "additionalItems",
  "$ref",
  "allOf",
  "if",
  "false",
]);

const validators = new WeakMap<JsonSchema, Validator>();

/**
 * Why these arguments do not fit the tool's schema, by parameter and in words for the model. A
 * foreign regex is left to the tool, and so is the whole check if the schema has a remote `$ref`.
 */
export function checkInput(tool: ToolDefinition, input: unknown): Mistake | undefined {
  const problems = leafErrors(errorsOf(tool.inputSchema, input)).map(describe);
  const [first] = problems;
  if (!first) return undefined;
  return { ...first, message: `${tool.name} was not run. ${summaryOf(problems)}` };
}

/** The same sentences for a value that a person entered, or `undefined` if it fits. */
export function problemsOf(schema: JsonSchema, value: unknown): string | undefined {
  return summaryOf(leafErrors(errorsOf(schema, value)).map(describe)) || undefined;
}

function summaryOf(problems: { message: string }[]): string {
  return [...new Set(problems.map(({ message }) => message))].slice(0, MOST_PROBLEMS).join(" ");
}

function errorsOf(schema: JsonSchema, input: unknown): OutputUnit[] {
  // A shortened run reports only the first problem.
  const create = (shortened: boolean) => new Validator(applicableCopy(schema), draftOf(schema), shortened);
  try {
    const validator = validators.get(schema) ?? create(false);
    validators.set(schema, validator);
    return validator.validate(withoutPrototypes(input)).errors;
  } catch {
    // Very many problems overflow the validator's stack, which must not let the call through.
    try {
      return create(true).validate(withoutPrototypes(input)).errors;
    } catch {
      return [];
    }
  }
}

/** The validator writes to its schema, and one keyword that it cannot apply would cost all the others. */
function applicableCopy(schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) => {
    const isDraft3 = key === "required" && value === true;
    return isDraft3 || (key === "pattern" && typeof value === "string" && !compiles(value))
      ? undefined
      : value;
  }) as JsonSchema;
}

function compiles(pattern: string): boolean {
  try {
    return new RegExp(pattern, "u").unicode;
  } catch {
    return false;
  }
}

function draftOf(schema: JsonSchema): "4" | "2020-12" {
  return typeof schema.$schema === "string" && schema.$schema.includes("draft-04") ? "4" : "2020-12";
}

/**
 * The validator tests with `in`, to which every object has a `constructor`. It also throws on
 * `undefined`, and on half a surrogate pair in a key.
 */
function withoutPrototypes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (!isJsonObject(value)) return value ?? null;
  const entries = Object.entries(value).flatMap(([key, item]) =>
    item === undefined ? [] : [[key.replace(/\p{Surrogate}/gu, "\uFFFD"), withoutPrototypes(item)] as const],
  );
  return Object.setPrototypeOf(Object.fromEntries(entries), null);
}

function leafErrors(errors: OutputUnit[]): OutputUnit[] {
  const forks = errors.filter((error) => error.keyword === "anyOf" || error.keyword === "oneOf");
  const choices = [...new Set(forks.map((error) => `${error.keywordLocation}/`))];
  // The validator counts a known property that failed as an additional one as well.
  const known = new Set(errors.filter((error) => error.keyword === "properties").map(propertyPath));
  const leaves = errors.filter((error) => {
    if (choices.some((choice) => error.keywordLocation.startsWith(choice))) return false;
    if (error.keyword === "additionalProperties") return !known.has(propertyPath(error));
    return !WRAPPERS.has(error.keyword);
  });
  return leaves.length > 0 ? leaves : errors.slice(-1);
}

function pathOf(error: OutputUnit): string[] {
  return pointerSteps(error.instanceLocation);
}

/** For errors that are about one property of an object, which they name in quotes. */
function propertyPath(error: OutputUnit): string {
  return [...pathOf(error), /"(.*)"/s.exec(error.error)?.[1]].join(".");
}

function describe(error: OutputUnit): Mistake {
  const mistake = (kind: MistakeKind, parameter: string, message: string) => ({
    kind,
    message,
    ...(parameter && { parameter }),
  });
  if (error.keyword === "required") {
    const name = propertyPath(error);
    return mistake("missing-parameter", name, `The required parameter "${name}" is missing.`);
  }
  if (error.keyword === "additionalProperties") {
    const name = propertyPath(error);
    return mistake("unknown-parameter", name, `The parameter "${name}" is not allowed.`);
  }
  const name = pathOf(error).join(".");
  const subject = name ? `The parameter "${name}"` : "The set of arguments";
  if (error.keyword === "type") {
    const [, actual, expected] = /type "(\w+)" is invalid\. Expected (.*)\.$/.exec(error.error) ?? [];
    if (expected)
      return mistake(
        "wrong-type",
        name,
        `${subject} must be of type ${expected.replaceAll('", "', " or ").replaceAll('"', "")}, not ${actual}.`,
      );
  }
  const reason =
    error.keyword === "anyOf" || error.keyword === "oneOf"
      ? "it must fit one of the forms in its schema."
      : error.error
          .replace(/^Instance does not match any of/, "it must be one of")
          .replace(/^Instance/, "it");
  return mistake("invalid-value", name, `${subject} is not valid: ${reason}`);
}
