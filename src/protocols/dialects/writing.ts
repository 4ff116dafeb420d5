// What several dialects write alike.
import { objectOf, stringOf } from "../../agent/fields.ts";
import { isJsonObject, isTooDeep, type JsonSchema, parseJson } from "../../agent/json.ts";
import type { CallForm } from "../../agent/model.ts";
import { markedResult } from "../../agent/model-text.ts";
import { meansAbsent, propertySchema, valueOfText } from "../arguments/convert-by-schema.ts";
import { propertiesOf, requiredOf } from "../model-schema.ts";
import { isTagName } from "../reading/scanner.ts";
import { JSON_PARAMETER, type Vocabulary } from "../xml/vocabulary.ts";
import type { Call, WrittenDialect } from "./dialect.ts";
import { trimValue } from "./raw-call.ts";

const ZERO_WIDTH_SPACE = "\u200B";

export function block(name: string, ...lines: string[]): string {
  return [`<${name}>`, ...lines, `</${name}>`].join("\n");
}

/** One line with a space after each comma and colon, as the chat templates used in training write it. */
export function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ", " : ""));
}

/** Each tool as the line of JSON that function calling would send. */
export const toolsAsJson: Pick<WrittenDialect, "nameOf" | "describeTool" | "toolSeparator" | "readTools"> = {
  nameOf: (tool, vocabulary) => vocabulary.aliasOf(tool),
  describeTool: (tool, vocabulary) =>
    spacedJson({
      type: "function",
      function: {
        name: vocabulary.aliasOf(tool),
        description: tool.description,
        parameters: vocabulary.schemaOf(tool),
      },
    }),
  toolSeparator: "\n",
  readTools: (text) =>
    text.split("\n").flatMap((line) => {
      const { name, description, parameters } = objectOf(objectOf(parseJson(line)).function);
      if (typeof name !== "string" || !isJsonObject(parameters) || isTooDeep(parameters)) return [];
      return { name, description: stringOf(description) ?? "", inputSchema: parameters };
    }),
};

/** A result between its tags. A zero-width space keeps a tool's output from closing them or writing a call. */
export function resultBlock(tag: string, text: string): string {
  return block(tag, text.replace(new RegExp(`<(?=/?(?:${tag}|tool_call)>)`, "g"), `<${ZERO_WIDTH_SPACE}`));
}

export function resultsIn(tag: string): Pick<WrittenDialect, "resultTag" | "writeResult"> {
  return { resultTag: tag, writeResult: (result) => resultBlock(tag, markedResult(result)) };
}

/** Parameters that have no fixed names, or names that no tag can carry, go in one JSON object. */
export function takesJson(schema: JsonSchema): boolean {
  const names = [...propertiesOf(schema).keys()];
  return names.length === 0
    ? Boolean(schema.additionalProperties || schema.patternProperties)
    : !names.every(isParameterName);
}

export function isParameterName(name: string): boolean {
  return isTagName(name) && !/["']/.test(name);
}

/** Whether a string that stands bare between tags is read as that string. `owner` is the tool's schema. */
export function readsBack(name: string, value: string, owner?: JsonSchema): boolean {
  return (
    !value.trimStart().startsWith("<![CDATA[") &&
    !(owner && meansAbsent(value, owner, name)) &&
    valueOfText(trimValue(`\n${value}\n`), owner ? propertySchema(owner, name) : { type: "string" }) === value
  );
}

/**
 * Each parameter's name and text, for a dialect that has no way to escape its own tags. Where a value
 * would be misread, the arguments are one parameter of JSON, in which `<` can be escaped.
 */
export function parameterTexts(call: Call, vocabulary: Vocabulary, ownTag: RegExp): [string, string][] {
  const schema = vocabulary.schemaOfCalled(call);
  const entries = Object.entries(objectOf(call.input)).filter(([, value]) => value !== undefined);
  const textOf = (value: unknown) => (typeof value === "string" ? value : spacedJson(value));
  const isPlain = ([name, value]: [string, unknown]) =>
    isParameterName(name) &&
    !ownTag.test(textOf(value)) &&
    (typeof value !== "string" || readsBack(name, value, schema));
  const isTaken = propertiesOf(schema ?? {}).has(JSON_PARAMETER);
  return isTaken || (entries.every(isPlain) && !(schema && takesJson(schema)))
    ? entries.map(([name, value]) => [name, textOf(value)])
    : [[JSON_PARAMETER, spacedJson(objectOf(call.input)).replaceAll("<", "\\u003c")]];
}

/** A tool's parameters for the grammar, each between the tags that `tagsOf` gives. */
export function taggedBody(
  schema: JsonSchema,
  tagsOf: (name: string) => { open: string; close: string },
): CallForm["body"] {
  const isOpen = propertiesOf(schema).size === 0 && schema.additionalProperties !== false;
  const parameters =
    takesJson(schema) || isOpen
      ? [{ name: JSON_PARAMETER, schema, required: takesJson(schema) }]
      : [...propertiesOf(schema)].map(([name, inner]) => ({
          name,
          schema: inner,
          required: requiredOf(schema).includes(name),
        }));
  return { kind: "tags", parameters: parameters.map((it) => ({ ...it, ...tagsOf(it.name) })) };
}
