import * as v from "valibot";
import { FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { isJsonObject, type JsonObject, type JsonSchema } from "../agent/json.ts";
import { say } from "../agent/say.ts";
import type { ToolDefinition } from "../agent/tool.ts";
import { firstField, recordsOf } from "./json-records.ts";
import { badSuite, checkSuiteSize, JsonSource } from "./json-source.ts";
import { type Case, type ExpectedCall, type Suite, SUITE_FORMAT, type SuiteFile } from "./suite.ts";

const TYPES = new Map([
  ["dict", "object"],
  ["float", "number"],
  ["tuple", "array"],
  ["any", "string"],
]);
const JSON_TYPES = new Set(["object", "array", "string", "number", "integer", "boolean", "null"]);

const RELEVANCE_ID = /(?:^|_)relevance_/;

const questionSchema = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  question: v.array(
    v.pipe(
      v.array(v.object({ role: v.picklist(["system", "user", "assistant"]), content: v.string() })),
      v.nonEmpty(),
    ),
  ),
  function: v.optional(
    v.array(
      v.object({
        name: v.string(),
        description: v.optional(v.string(), ""),
        parameters: v.custom<JsonObject>(isJsonObject),
      }),
    ),
  ),
});

const answerSchema = v.object({
  id: v.string(),
  ground_truth: v.array(v.record(v.string(), v.record(v.string(), v.array(v.unknown())))),
});

/** Which of BFCL's two files a text is. The name cannot tell: they are JSON Lines, and end in `.json` as suites do. */
export function bfclPartOf(text: string): "questions" | "answers" | undefined {
  const name = firstField(text, ["question", "ground_truth", "cases"])?.name;
  return name === "question" ? "questions" : name === "ground_truth" ? "answers" : undefined;
}

/**
 * The single-turn sets of the Berkeley Function Calling Leaderboard.
 * Without answers no call is expected, except in the relevance set, where any call will do.
 */
export function readBfcl(questions: SuiteFile, answers?: SuiteFile): Suite {
  if (bfclPartOf(questions.text) === "answers") {
    throw badSuite(
      say`${questions.name} holds BFCL's answers, not its questions.`,
      say`Give it together with the question file of the same name.`,
    );
  }
  const truths = answers && readAnswers(answers);
  const ids = new Set<string>();
  const cases = sourcesOf(questions.text).map((source): Case => {
    const { id, question, function: functions } = source.read(questionSchema);
    const [turn] = question;
    if (!turn || question.length > 1 || !functions)
      throw source.errorAt(
        ["question"],
        say`Only single-turn questions that list their functions can be run.`,
      );
    if (ids.has(id)) throw source.errorAt(["id"], say`Another case has this id: choose a new one.`);
    ids.add(id);
    const truth = truths ? truths.get(id) : [];
    if (!truth)
      throw source.errorAt(
        ["id"],
        say`The answer file has no answer for ${id}. Give the one of the same set.`,
      );

    const tools = functions.map(({ name, description, parameters }, index) => ({
      name,
      description,
      inputSchema: toJsonSchema(parameters, (type) =>
        source.errorAt(
          ["function", index, "parameters"],
          say`The type ${type} is not supported. The Java and JavaScript sets cannot be run.`,
        ),
      ),
    }));
    const systemPrompt = turn.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n\n");
    const messages = turn.flatMap(({ role, content }) => (role === "system" ? [] : { role, content }));
    return {
      id,
      ...(systemPrompt && { systemPrompt }),
      tools,
      messages: messages.length > 0 ? messages : [{ role: "user", content: "" }],
      expect:
        !truths && RELEVANCE_ID.test(id)
          ? { anyCall: true }
          : {
              calls: truth.flatMap((call) =>
                Object.entries(call).map(([name, values]) => expectedCall(name, values, tools)),
              ),
            },
    };
  });
  return {
    format: SUITE_FORMAT,
    version: 1,
    name: questions.name.replace(/\.jsonl?$/, ""),
    matching: "bfcl",
    cases,
  };
}

function readAnswers({ text }: SuiteFile) {
  checkSuiteSize(text.length);
  try {
    return new Map(
      sourcesOf(text)
        .map((source) => source.read(answerSchema))
        .map(({ id, ground_truth: truth }) => [id, truth]),
    );
  } catch (thrown) {
    if (!(thrown instanceof FailureError)) throw thrown;
    throw new FailureError({
      ...thrown.failure,
      message: say`In the answer file: ${thrown.failure.message}`,
    });
  }
}

function sourcesOf(text: string): JsonSource[] {
  return Array.from(recordsOf(text), (record) => new JsonSource(record.text, record.line));
}

function toJsonSchema(
  { optional: _optional, ...schema }: JsonSchema,
  unsupported: (type: string) => Error,
): JsonSchema {
  const convert = (inner: unknown) => (isJsonObject(inner) ? toJsonSchema(inner, unsupported) : inner);
  if (typeof schema.type === "string") {
    const type = TYPES.get(schema.type) ?? schema.type;
    if (!JSON_TYPES.has(type)) throw unsupported(type);
    schema.type = type;
  }
  for (const key of ["items", "additionalProperties"]) if (key in schema) schema[key] = convert(schema[key]);
  if (isJsonObject(schema.properties)) schema.properties = mapValues(schema.properties, convert);
  return schema;
}

function expectedCall(
  name: string,
  values: Record<string, unknown[]>,
  tools: ToolDefinition[],
): ExpectedCall {
  const { required, properties } = tools.find((tool) => tool.name === name)?.inputSchema ?? {};
  return {
    name,
    arguments: mapValues(values, (accepted, key) =>
      oneOf(
        [...accepted, ...otherSpellings(accepted, objectOf(objectOf(properties)[key]).type)],
        Array.isArray(required) && required.includes(key),
      ),
    ),
  };
}

/**
 * BFCL's checker takes an empty list for the empty string. And some answers give `true` or a list
 * where the schema says string, which XML can only write as text.
 */
function otherSpellings(accepted: unknown[], type: unknown): unknown[] {
  if (type === "array") return accepted.includes("") ? [[]] : [];
  if (type !== "string") return [];
  return accepted.flatMap((value) =>
    typeof value === "string" || value === null ? [] : JSON.stringify(value),
  );
}

/** An empty string among the accepted values means that the parameter may be left out. */
function oneOf(accepted: unknown[], required = false): unknown {
  const given = accepted.filter((value) => value !== "");
  const mayBeEmpty = given.length === 0 || given.some((value) => typeof value === "string");
  const options = (mayBeEmpty ? accepted : given).map(toPattern);
  if (given.length < accepted.length && !required) return { $oneOf: options, $optional: true };
  return options.length === 1 ? options[0] : { $oneOf: options };
}

/** Inside an accepted object, each key has a list of accepted values again. */
function toPattern(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toPattern);
  return isJsonObject(value)
    ? mapValues(value, (inner) => (Array.isArray(inner) ? oneOf(inner) : toPattern(inner)))
    : value;
}

function mapValues<Value>(
  object: Record<string, Value>,
  map: (value: Value, key: string) => unknown,
): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));
}
