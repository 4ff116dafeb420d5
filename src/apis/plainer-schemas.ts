import { objectOf, objectsIn, stringOf } from "../agent/fields.ts";
import { shortHash } from "../agent/id.ts";
import { isJsonObject, type JsonSchema, sortedJson } from "../agent/json.ts";
import type { RequestTool } from "../agent/model-request.ts";
import { say } from "../agent/say.ts";
import { mapSchema } from "../agent/schema-nodes.ts";
import { ABOUT_SCHEMAS, type Change, type QuirkDetails, SAYS_NOTHING } from "./quirk.ts";

const TYPES = new Set<unknown>(["string", "number", "integer", "boolean", "array", "object", "null"]);
const PLAIN_KEYWORDS = ["type", "description", "properties", "required", "items", "enum"];
const LEFT_OUT = "left-out";

/** In a `pattern`, OpenAI refuses these. zod writes one for e-mail addresses. */
export const LOOKAROUND = /\(\?<?[=!]|\\[1-9]/;
/** A `pattern` that llama.cpp refuses. */
export const UNANCHORED = /^[^^]|[^$]$|^$/;
/** The only names of parameters that Anthropic and Gemini take. */
export const PARAMETER_NAME = /^[\w.-]{1,64}$/;

const without = (node: JsonSchema, unwanted: (keyword: string) => boolean) =>
  Object.fromEntries(Object.entries(node).filter(([keyword]) => !unwanted(keyword)));

const withoutPattern = (refused: RegExp) => (schema: JsonSchema) =>
  mapSchema(schema, (node) =>
    without(node, (keyword) => keyword === "pattern" && refused.test(String(node.pattern))),
  );

/** From the least loss to the most. One with a `sign` goes first when the error shows it. */
const STEPS: Record<string, { sign?: RegExp; apply(schema: JsonSchema): JsonSchema }> = {
  mended: { sign: /required|enum/i, apply: (schema) => mapSchema(schema, mended) },
  "no-lookaround": {
    sign: /look-?(around|ahead|behind)|backreference/i,
    apply: withoutPattern(LOOKAROUND),
  },
  anchored: { sign: /must start with/i, apply: withoutPattern(UNANCHORED) },
  plain: { apply: (schema) => mapSchema(schema, (node) => mended(plain(node))) },
  flat: { apply: flat },
};

/**
 * Sends a plainer copy of the schemas that an endpoint refuses, so that one tool does not fail the run.
 * The original still judges the arguments. `value` is the step, or with `field` the keyword that goes.
 */
export const plainerSchemas: Change = {
  when: [new RegExp(`${ABOUT_SCHEMAS.source}|${SAYS_NOTHING.source}`, "i")],
  details(error, { request }) {
    const named = toolsNamedIn(error, request.tools);
    const suspects = named.length > 0 ? named : request.tools;
    const steps = Object.entries(STEPS);
    const attempts: QuirkDetails[] = [
      ...steps.filter(([, { sign }]) => sign?.test(error)).map(([value]) => ({ value })),
      ...keywordsNamedIn(error, suspects).map((field) => ({ field })),
      ...steps.map(([value]) => ({ value })),
    ];
    const changes = attempts.map((attempt) => {
      const isChanged = ({ parameters }: RequestTool) =>
        sortedJson(applyStep(parameters, attempt)) !== sortedJson(parameters);
      return { ...attempt, ids: suspects.filter(isChanged).map(idOf) };
    });
    const lost = named.length > 0 ? named : request.tools.filter(hasOddParameters);
    return [...changes, { value: LEFT_OUT, ids: lost.map(idOf) }];
  },
  onRequest(request, { ids = [], ...step }) {
    const names = new Set(ids.map(nameIn));
    const isMeant = (tool: RequestTool) => names.has(tool.name) && ids.includes(idOf(tool));
    if (!request.tools.some(isMeant)) return request;
    const tools = request.tools.flatMap((tool) => {
      if (!isMeant(tool)) return tool;
      return step.value === LEFT_OUT ? [] : { ...tool, parameters: applyStep(tool.parameters, step) };
    });
    const { toolChoice } = request;
    const isGone = typeof toolChoice === "object" && !tools.some(({ name }) => name === toolChoice.name);
    return { ...request, tools, toolChoice: isGone ? undefined : toolChoice };
  },
  description({ ids = [], value }) {
    const names = ids.map(nameIn).join(", ");
    return value === LEFT_OUT
      ? say`${names} is not offered, since the endpoint takes no form of its schema.`
      : say`The model gets a plainer schema of ${names}. The original still checks the arguments.`;
  },
};

/** It names the schema too, so a tool whose author has mended it is sent whole again. */
const idOf = ({ name, parameters }: RequestTool) => `${name} ${shortHash(JSON.stringify(parameters))}`;
const nameIn = (id: string) => id.slice(0, id.lastIndexOf(" "));

function applyStep(schema: JsonSchema, { field, value = "" }: QuirkDetails): JsonSchema {
  if (field === undefined) return STEPS[value]?.apply(schema) ?? schema;
  return mapSchema(schema, (node) => without(node, (keyword) => keyword === field));
}

function toolsNamedIn(error: string, tools: RequestTool[]): RequestTool[] {
  const names = [...error.matchAll(/\b(?:function|tool) ['"`]?([\w-]+)/gi)].map(([, name]) => name);
  // Gemini has every function in `tools[0]`.
  const list = /function_?declarations/i.test(error) ? "declarations" : "tools";
  const places = [...error.matchAll(new RegExp(`${list}[[.](\\d+)`, "gi"))].map(([, at]) => Number(at));
  return tools.filter(({ name }, at) => names.includes(name) || places.includes(at));
}

/** What no step can mend. */
function hasOddParameters({ parameters }: RequestTool): boolean {
  return Object.keys(objectOf(parameters.properties)).some((name) => !PARAMETER_NAME.test(name));
}

function keywordsNamedIn(error: string, tools: RequestTool[]): string[] {
  const words = new Set(error.match(/[$\w]+/g));
  const used = new Set<string>();
  for (const { parameters } of tools)
    mapSchema(parameters, (node) => (Object.keys(node).forEach((keyword) => used.add(keyword)), node));
  return [...used].filter((keyword) => words.has(keyword) && !PLAIN_KEYWORDS.includes(keyword));
}

/** Without what is no valid JSON Schema, and what Gemini takes for a mistake. */
function mended({ required, enum: choices, ...node }: JsonSchema): JsonSchema {
  const properties = objectOf(node.properties);
  const isValid = node.type === undefined || [node.type].flat().every((type) => TYPES.has(type));
  const hasChoices = Array.isArray(choices) && choices.length > 0 && !choices.includes("");
  return {
    ...node,
    ...(!isValid && { type: "string" }),
    ...(hasChoices && { enum: choices }),
    ...(Array.isArray(required) && {
      required: required.filter((name) => Object.hasOwn(properties, String(name))),
    }),
  };
}

/** One type, and only the keywords that every provider knows. A union becomes its first branch. */
function plain(node: JsonSchema): JsonSchema {
  const branch = objectsIn(node.anyOf ?? node.oneOf ?? node.allOf).find(({ type }) => type !== "null");
  const { enum: choices, ...merged } = { ...branch, ...node };
  const type = [merged.type].flat().find((name) => name && name !== "null") ?? "string";
  const isText = Array.isArray(choices) && choices.every((choice) => typeof choice === "string");
  return {
    ...without(merged, (keyword) => !PLAIN_KEYWORDS.includes(keyword)),
    type,
    ...(isText && { enum: choices }),
  };
}

/** Only the parameters' names and descriptions. A list or an object is asked for as JSON text, which is read back. */
function flat(schema: JsonSchema): JsonSchema {
  const properties = Object.entries(objectOf(schema.properties)).map(([name, inner]) => {
    const { type, description } = isJsonObject(inner)
      ? plain(inner)
      : { type: "string", description: undefined };
    const isNested = type === "object" || type === "array";
    const text = [stringOf(description), isNested && `A JSON ${type}, written as a string.`]
      .filter(Boolean)
      .join(" ");
    return [name, { type: isNested ? "string" : type, ...(text && { description: text }) }];
  });
  return mended({ type: "object", properties: Object.fromEntries(properties), required: schema.required });
}
