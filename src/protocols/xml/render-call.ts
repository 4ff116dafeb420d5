import { objectOf } from "../../agent/fields.ts";
import type { JsonSchema } from "../../agent/json.ts";
import type { ToolCallPart } from "../../agent/message.ts";
import { findTool } from "../../agent/tool.ts";
import { meansAbsent, propertySchema, valueOfText } from "../arguments/convert-by-schema.ts";
import { trimValue } from "../dialects/dialect.ts";
import { isTagName } from "../reading/scanner.ts";
import { takesJson } from "./describe-tool.ts";
import { JSON_PARAMETER, MCP_TAG, type Vocabulary } from "./vocabulary.ts";

export function block(name: string, ...lines: string[]): string {
  return [`<${name}>`, ...lines, `</${name}>`].join("\n");
}

/** A call as the model should have written it. It parses back to the same call. */
export function renderCall(call: ToolCallPart, vocabulary: Vocabulary): string {
  const input = objectOf(call.input);
  const asJson = () => renderValue(JSON_PARAMETER, input);
  if (call.server !== undefined) return block(MCP_TAG, ...mcpAddress(call.server, call.toolName), asJson());

  const tag = vocabulary.tagOf(call.toolName);
  const tool = findTool(vocabulary.tools, call);
  const schema = tool && vocabulary.schemaOf(tool);
  const entries = Object.entries(input).filter(([, value]) => value !== undefined);
  if ((schema && takesJson(schema)) || !entries.every(([name]) => isTagName(name)))
    return block(tag, asJson());
  return block(tag, ...entries.map(([name, value]) => renderValue(name, value, schema)));
}

/** The two parameters of `use_mcp_tool` that say which tool is meant. */
export function mcpAddress(server: string, toolName: string): string[] {
  return [renderValue("server_name", server), renderValue("tool_name", toolName)];
}

/** A value in its tag: plain where that reads back exactly, and otherwise as CDATA or escaped JSON. `owner` is the tool's schema. */
export function renderValue(name: string, value: unknown, owner?: JsonSchema): string {
  const holdsOwnTag = (text: string) => text.includes(`<${name}`) || text.includes(`</${name}`);
  if (typeof value !== "string") {
    const json = JSON.stringify(value);
    return `<${name}>${holdsOwnTag(json) ? json.replaceAll("<", "\\u003c") : json}</${name}>`;
  }
  const plain = value.includes("\n") ? `\n${value}\n` : value;
  const readsBack =
    !holdsOwnTag(value) &&
    !value.trimStart().startsWith("<![CDATA[") &&
    !(owner && meansAbsent(value, owner, name)) &&
    valueOfText(trimValue(plain), owner ? propertySchema(owner, name) : { type: "string" }) === value;
  return `<${name}>${readsBack ? plain : `<![CDATA[${value.replaceAll("]]>", "]]]]><![CDATA[>")}]]>`}</${name}>`;
}
