import { newToolCallId } from "../../agent/id.ts";
import { isJsonObject, isTooDeep, parseJson, type JsonSchema } from "../../agent/json.ts";
import type { Mistake, Repair, ToolCallPart } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { shownName, type ToolDefinition } from "../../agent/tool.ts";
import { allowsString, meansAbsent, propertySchema, valueOfText } from "../arguments/convert-by-schema.ts";
import { parseMendedJson } from "../arguments/mend-json.ts";
import {
  dropNulls,
  readJsonArguments,
  syntaxRepair,
  unreadableArguments,
  type ArgumentRules,
  type Arguments,
} from "../arguments/read-json-arguments.ts";
import { readNestedTags } from "../arguments/read-nested-tags.ts";
import { cline } from "../dialects/cline.ts";
import type { WrittenDialect } from "../dialects/dialect.ts";
import type { RawCall, RawValue } from "../dialects/raw-call.ts";
import { cutOffMistake, unknownToolMistake } from "../mistakes.ts";
import { propertiesOf } from "../model-schema.ts";
import { JSON_PARAMETER, MCP_TAG, QUESTION_TAG, type Vocabulary } from "./vocabulary.ts";

/** Without a definition, values are strings, as they are in Cline; only a question's options are a list. */
function assumedSchema(name: string): JsonSchema {
  return {
    properties: name === QUESTION_TAG ? { options: { type: "array" } } : {},
    additionalProperties: { type: "string" },
  };
}

/** One parameter's text, whichever way the arguments were written. */
export function textOfParameter(
  { arguments: written }: Pick<RawCall, "arguments">,
  name: string,
): string | undefined {
  if (typeof written !== "string") return written.find((value) => value.name === name)?.text;
  const input = parseJson(written);
  const value = isJsonObject(input) && !isTooDeep(input) ? input[name] : undefined;
  return typeof value === "string" || value === undefined ? value : JSON.stringify(value);
}

function missingParameter(toolName: string, parameter: string): Mistake {
  return {
    kind: "missing-parameter",
    parameter,
    message: `${toolName} needs a value for its parameter <${parameter}>.`,
  };
}

export interface CallRules {
  vocabulary: Vocabulary;
  /** The one that the model was asked for. */
  dialect: WrittenDialect;
  strict: boolean;
}

interface Target {
  toolName: string;
  server?: string;
  tool?: ToolDefinition;
  written: RawCall["arguments"];
  mistake?: Mistake;
}

/** Turns what was written into a call: the tool that it means, typed arguments, and what was wrong. */
export function resolveCall(raw: RawCall, asked: CallRules): ToolCallPart {
  const { vocabulary, strict } = asked;
  const target = raw.name === MCP_TAG ? mcpTarget(raw, asked) : directTarget(raw, asked);
  const { toolName, server, tool, written } = target;
  const rules = { toolName, strict, schema: tool ? vocabulary.schemaOf(tool) : assumedSchema(toolName) };
  const read = typeof written === "string" ? readAllArguments(written, rules) : readValues(written, rules);
  const deviations = deviationsOf(raw, target, asked);
  const mistake =
    (raw.flaw === "cut-off" ? cutOffMistake(toolName) : undefined) ??
    target.mistake ??
    (raw.flaw === "unreadable" ? malformed(raw, asked) : undefined) ??
    (strict ? deviations[0]?.mistake : undefined) ??
    read.mistake;
  const repairs = [...deviations.map(({ repair }) => repair), ...read.repairs];
  return {
    type: "tool-call",
    toolCallId: newToolCallId(),
    toolName,
    input: read.input,
    rawInput: (typeof written === "string" ? written : raw.body).trim(),
    ...(server !== undefined && { server }),
    ...(mistake ? { mistake } : repairs.length > 0 && { repairs }),
  };
}

function directTarget({ name, arguments: written }: RawCall, asked: CallRules): Target {
  const { vocabulary } = asked;
  const tool = vocabulary.toolNamed(name);
  if (tool) return { toolName: tool.name, server: tool.server, tool, written };
  const answer = vocabulary.answerTag(name);
  if (answer) return { toolName: name, written, mistake: missingParameter(name, answer.parameters[0]) };
  return { toolName: name, written, mistake: notOffered(name, undefined, asked) };
}

function mcpTarget(raw: RawCall, asked: CallRules): Target {
  const { vocabulary } = asked;
  const server = textOfParameter(raw, "server_name");
  const toolName = textOfParameter(raw, "tool_name");
  if (!server || !toolName)
    return {
      toolName: MCP_TAG,
      written: raw.arguments,
      mistake: missingParameter(MCP_TAG, server ? "tool_name" : "server_name"),
    };
  const tool = vocabulary.toolOfServer(server, toolName);
  const written = textOfParameter(raw, JSON_PARAMETER) ?? "";
  if (!tool) return { toolName, server, written, mistake: notOffered(toolName, server, asked) };
  const isMisplaced = [...propertiesOf(vocabulary.schemaOf(tool)).keys()].some(
    (name) => textOfParameter(raw, name) !== undefined,
  );
  const mistake =
    !written && isMisplaced
      ? unreadableArguments(`Put the arguments of ${toolName} in <arguments>, as one JSON object.`).mistake
      : undefined;
  return { toolName: tool.name, server, tool, written, mistake };
}

function notOffered(
  name: string,
  server: string | undefined,
  { vocabulary, dialect }: CallRules,
): Mistake | undefined {
  const { tools, foreign } = vocabulary;
  if (foreign) return undefined;
  const routes = tools
    .filter((tool) => shownName(tool) === name)
    .map((tool) => dialect.nameOf(tool, vocabulary));
  if (routes.length === 0) return unknownToolMistake(name, [...new Set(tools.map(shownName))]);
  const problem =
    server === undefined
      ? `Several servers have a tool "${name}".`
      : `There is no tool "${name}" on a server "${server}".`;
  return { kind: "unknown-tool", message: `${problem} Call ${routes.join(" or ")}.` };
}

/** One text that holds every argument: JSON, or a tag for each. */
function readAllArguments(text: string, rules: ArgumentRules): Arguments {
  const input = readNestedTags(text, rules.schema);
  return input === undefined ? readJsonArguments(text, rules) : dropNulls({ input, repairs: [] }, rules);
}

function readValues(values: readonly RawValue[], rules: ArgumentRules): Arguments {
  const [first] = values;
  if (
    values.length === 1 &&
    first?.name === JSON_PARAMETER &&
    !propertiesOf(rules.schema).has(JSON_PARAMETER)
  )
    return readAllArguments(first.text, rules);

  let mended = false;
  const parse = (text: string) => {
    const exact = parseJson(text);
    if (exact !== undefined || rules.strict) return exact;
    const value = parseMendedJson(text);
    mended ||= value !== undefined;
    return value;
  };
  const input = Object.fromEntries(
    values.map(({ name, text, quoted }) => {
      const schema = propertySchema(rules.schema, name);
      if (quoted && allowsString(schema)) return [name, text];
      if (meansAbsent(text, rules.schema, name)) return [name, null];
      return [name, readNestedTags(text, schema) ?? valueOfText(text, schema, parse)];
    }),
  );
  if (isTooDeep(input))
    return unreadableArguments(`The arguments of ${rules.toolName} are nested too deeply.`);
  return dropNulls({ input, repairs: mended ? [syntaxRepair(rules.toolName)] : [] }, rules);
}

/** How a call of a tool is written, to show to a model that has done otherwise. */
function patternOf(toolName: string, server: string | undefined, { dialect, vocabulary }: CallRules): string {
  return dialect.writeCalls([{ toolName, server, input: { parameter_name: "value" } }], vocabulary);
}

function malformed({ name, dialect }: RawCall, asked: CallRules): Mistake {
  const pattern = patternOf(name, undefined, asked);
  const message =
    dialect === cline.name && asked.dialect === cline
      ? `The call of ${name} could not be read. Write a list as JSON, and wrap a value that holds its own closing tag in <![CDATA[ ]]>. Write each parameter once, in a tag of its own:\n${pattern}`
      : `The call of ${name} could not be read: its JSON or its tags are broken. Write it as:\n${pattern}`;
  return { kind: "unreadable-arguments", message };
}

/** The ways in which a readable call departs from the format. Each is a repair, or a mistake under Strict. */
function deviationsOf(
  { name, dialect, flaw, inAnswerTag = false, hasAttributes = false }: RawCall,
  { toolName, server }: Target,
  asked: CallRules,
): { repair: Repair; mistake: Mistake }[] {
  const rows: [applies: boolean, repair: Repair, mistake: Mistake][] = [
    [
      dialect !== asked.dialect.name,
      {
        kind: "other-dialect",
        dialect,
        message: say`The call of ${toolName} was written in the ${dialect} dialect and was read all the same.`,
      },
      {
        kind: "other-dialect",
        message: `The call of ${toolName} is not in the form that the instructions describe. Write it as:\n${patternOf(toolName, server, asked)}`,
      },
    ],
    [
      asked.dialect === cline && server !== undefined && name !== MCP_TAG,
      {
        kind: "direct-mcp-tag",
        message: say`${toolName} was called without use_mcp_tool and was read all the same.`,
      },
      { kind: "other-dialect", message: `${toolName} is an MCP tool. Call it through ${MCP_TAG}.` },
    ],
    [
      inAnswerTag,
      {
        kind: "other-dialect",
        message: say`The call of ${toolName} was inside the tag for the answer and was read all the same.`,
      },
      { kind: "other-dialect", message: `Write the call of ${toolName} alone, with no other tag around it.` },
    ],
    [
      hasAttributes,
      {
        kind: "other-dialect",
        message: say`The parameters of ${toolName} were attributes and were read all the same.`,
      },
      {
        kind: "other-dialect",
        message: `Write each parameter of ${toolName} in a tag of its own, not as an attribute.`,
      },
    ],
    [
      flaw === "unclosed",
      {
        kind: "unclosed-tag",
        message: say`A closing tag was missing in the call of ${toolName} and was assumed.`,
      },
      { kind: "unreadable-arguments", message: `A closing tag is missing in the call of ${toolName}.` },
    ],
    [
      flaw === "mended",
      syntaxRepair(toolName),
      { kind: "unreadable-arguments", message: `The call of ${toolName} is not valid JSON.` },
    ],
  ];
  return rows.filter(([applies]) => applies).map(([, repair, mistake]) => ({ repair, mistake }));
}
