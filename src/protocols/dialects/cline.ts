import { objectOf } from "../../agent/fields.ts";
import { isJsonObject, isTooDeep, type JsonSchema, parseJson, withoutUndefined } from "../../agent/json.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { propertiesOf, requiredOf } from "../model-schema.ts";
import { JSON_PARAMETER, MCP_TAG, QUESTION_TAG, type Vocabulary } from "../xml/vocabulary.ts";
import type { Call, WrittenDialect } from "./dialect.ts";
import { onOwnLines } from "./raw-call.ts";
import {
  block,
  isParameterName,
  readsBack,
  resultBlock,
  spacedJson,
  taggedBody,
  takesJson,
} from "./writing.ts";

const RESULT_TAG = "tool_response";

/**
 * `<get_weather><city>Oslo</city></get_weather>`: Cline. Its tags are the tools' own names, so reading
 * it takes the vocabulary, and `xml/read-call.ts` does that.
 *
 * The wording is measured (docs/evaluation.md). A small model picks the tag that follows the words which
 * fit its task, so a tool's description comes before its tag. It then copies whatever follows that tag,
 * so a skeleton of the call comes before the list of parameters. The example teaches it to fill one in.
 */
export const cline: WrittenDialect = {
  name: "cline",
  template: `You are a helpful assistant with tools. You may call one or more of them to help the user.
To call a tool, write its tag, with one tag inside for each argument. For "Play Blue Moon and Yesterday at volume 7" that could be:
<play_song>
<title>Blue Moon</title>
</play_song>
<play_song>
<title>Yesterday</title>
</play_song>
<set_volume>
<level>7</level>
</set_volume>

# Tools
{{tools}}

{{ending}}`,
  hasFrame: true,

  nameOf: ({ name, server }, vocabulary) =>
    server === undefined ? vocabulary.tagOf(name) : `${name} on the server "${server}"`,
  describeTool(tool, vocabulary) {
    const schema = vocabulary.schemaOf(tool);
    const isJson = tool.server !== undefined || takesJson(schema);
    const parameters = isJson ? [[JSON_PARAMETER, schema] as const] : [...propertiesOf(schema)];
    const required = isJson ? [JSON_PARAMETER] : requiredOf(schema);
    const lines = [
      tool.description.trim(),
      ...headOf(tool.name, tool.server, vocabulary),
      ...parameters.map(([name]) => `<${name}>${isJson ? "{...}" : "..."}</${name}>`),
      `</${tagOf(tool.name, tool.server, vocabulary)}>`,
      ...parameters.map(([name, inner]) => describeParameter(name, inner, required.includes(name))),
    ];
    return lines.filter(Boolean).join("\n");
  },
  toolSeparator: "\n\n",
  readTools,

  writeCalls: (calls, vocabulary) => calls.map((call) => writeCall(call, vocabulary)).join("\n"),

  resultTag: RESULT_TAG,
  writeResult({ call, text, isError }, vocabulary) {
    const name = tagOf(call.toolName, call.server, vocabulary);
    const subject = call.server ?? subjectOf(call.input);
    const wrapper = isError ? "error" : name === QUESTION_TAG ? "answer" : undefined;
    const heading = `[${name}${subject ? ` for '${subject}'` : ""}] Result:`;
    // Without the tags around it, a small model takes a result for a new request and calls again.
    return resultBlock(RESULT_TAG, `${heading}\n${wrapper ? block(wrapper, text) : text}`);
  },

  callForm(tool, vocabulary) {
    const tag = tagOf(tool.name, tool.server, vocabulary);
    const schema = vocabulary.schemaOf(tool);
    const head = `${headOf(tool.name, tool.server, vocabulary).join("\n")}\n`;
    // Small models go on with attributes.
    const form = { toolName: tool.name, trigger: `<${tag}>`, barred: `<${tag} ` };
    if (tool.server === undefined) {
      const body = taggedBody(schema, (name) => ({ open: `<${name}>`, close: `</${name}>` }));
      return { ...form, begin: head, body, end: `</${tag}>` };
    }
    const end = `</${JSON_PARAMETER}>\n</${tag}>`;
    return { ...form, begin: `${head}<${JSON_PARAMETER}>`, body: { kind: "json", schema }, end };
  },
};

function tagOf(toolName: string, server: string | undefined, vocabulary: Vocabulary): string {
  return server === undefined ? vocabulary.tagOf(toolName) : MCP_TAG;
}

/** The lines of a call that say which tool is meant. */
function headOf(toolName: string, server: string | undefined, vocabulary: Vocabulary): string[] {
  const name = vocabulary.nameOf(toolName, server);
  const address =
    server === undefined ? [] : [writeValue("server_name", server), writeValue("tool_name", name)];
  return [`<${tagOf(toolName, server, vocabulary)}>`, ...address];
}

function describeParameter(name: string, schema: JsonSchema, required: boolean): string {
  const { type, description, title: _title, ...rules } = schema;
  const facts = [
    [type]
      .flat()
      .filter((it) => typeof it === "string")
      .join(" or "),
    required ? "required" : "optional",
    Object.keys(rules).length > 0 && spacedJson(rules),
  ];
  // One line, so that it is plain where the tool's description ends.
  const words =
    typeof description === "string"
      ? `: ${description.trim().replace(/\s+/g, (space) => (space.includes("\n") ? " " : space))}`
      : "";
  return `- ${name} (${facts.filter(Boolean).join(", ")})${words}`;
}

const DESCRIBED_TOOL =
  /^<([^\s<>]+)>\n(?:<server_name>(.*)<\/server_name>\n<tool_name>(.*)<\/tool_name>\n)?(?:<[^\s<>]+>\{?\.\.\.\}?<\/[^\s<>]+>\n)*<\/\1>$((?:\n- .*)*)/gm;
const DESCRIBED_PARAMETER = /^- (\S+) \((?:([a-z ]+), )?(required|optional)(?:, (\{.*?\}))?\)(?:: (.*))?$/gm;

function readTools(text: string): ToolDefinition[] {
  let end = 0;
  return [...text.matchAll(DESCRIBED_TOOL)].map((match) => {
    const [whole, tag = "", server, name = tag, parameters = ""] = match;
    const description = text.slice(end, match.index).trim();
    end = match.index + whole.length;
    const schema = readParameters(parameters);
    const inputSchema = (whole.includes("{...}") && propertiesOf(schema).get(JSON_PARAMETER)) || schema;
    return { name, ...(server !== undefined && { server }), description, inputSchema };
  });
}

function readParameters(lines: string): JsonSchema {
  const parameters = [...lines.matchAll(DESCRIBED_PARAMETER)];
  const properties = parameters.map(([, name, types, , json = "", description]) => {
    const rules = parseJson(json);
    const type = types?.includes(" or ") ? types.split(" or ") : types;
    return [name, withoutUndefined({ type, description, ...(!isTooDeep(rules) && objectOf(rules)) })];
  });
  const required = parameters.filter((match) => match[3] === "required").map(([, name]) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

function writeCall(call: Call, vocabulary: Vocabulary): string {
  const { toolName, server } = call;
  const input = objectOf(call.input);
  const schema = vocabulary.schemaOfCalled(call);
  const entries = Object.entries(input).filter(([, value]) => value !== undefined);
  const asJson =
    server !== undefined ||
    (schema && takesJson(schema)) ||
    !entries.every(([name]) => isParameterName(name));
  const values = asJson
    ? [writeValue(JSON_PARAMETER, input)]
    : entries.map(([name, value]) => writeValue(name, value, schema));
  return [
    ...headOf(toolName, server, vocabulary),
    ...values,
    `</${tagOf(toolName, server, vocabulary)}>`,
  ].join("\n");
}

/** A value in its tag: plain where that reads back exactly, and otherwise as CDATA or escaped JSON. `owner` is the tool's schema. */
export function writeValue(name: string, value: unknown, owner?: JsonSchema): string {
  const holdsOwnTag = (text: string) => text.includes(`<${name}`) || text.includes(`</${name}`);
  if (typeof value !== "string") {
    const json = JSON.stringify(value);
    return `<${name}>${holdsOwnTag(json) ? json.replaceAll("<", "\\u003c") : json}</${name}>`;
  }
  const isPlain = !holdsOwnTag(value) && readsBack(name, value, owner);
  return `<${name}>${isPlain ? onOwnLines(value) : `<![CDATA[${value.replaceAll("]]>", "]]]]><![CDATA[>")}]]>`}</${name}>`;
}

/** What tells a call from its neighbours: its path, or else its first short line of text. */
function subjectOf(input: unknown): string | undefined {
  const values = isJsonObject(input) ? [input.path, ...Object.values(input)] : [];
  return values.find((value): value is string => typeof value === "string" && /^.{1,120}$/.test(value));
}
