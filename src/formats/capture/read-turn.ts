import { checkForeignInput } from "../../agent/check-foreign-input.ts";
import { asText, objectOf, stringOf } from "../../agent/fields.ts";
import type { ToolCallPart } from "../../agent/message.ts";
import type { Reply } from "../../agent/protocol.ts";
import type { CallFormat } from "../../agent/settings.ts";
import { findTool, type ToolDefinition } from "../../agent/tool.ts";
import { callsInText, FUNCTION_CALLING } from "../../protocols/catalogue.ts";
import { dialectNamed, protocolFor } from "../../protocols/index.ts";
import { readCapturedReply } from "../../protocols/xml/decoder.ts";
import { CLOSING_TAGS, MCP_TAG } from "../../protocols/xml/vocabulary.ts";
import type { CapturedCall, CapturedMessage } from "./captured-message.ts";

/** What Cline adds to a reply whose stream it cut after the first call. */
const INTERRUPTION = /\n\n\[Response interrupted[^\n]{0,300}$/;
/** Cline names an MCP tool by a short id of its server, this, and the tool's own name. */
const MCP_SEPARATOR = "0mcp0";
const MANY_TOOLS = 64;

const toolsByName = new WeakMap<readonly ToolDefinition[], Map<string, ToolDefinition[]>>();

/** A captured reply, read as its protocol's decoder would have read it. */
export function readTurn(
  message: CapturedMessage,
  format: CallFormat,
  offered: readonly ToolDefinition[],
): Reply {
  const tools = offered.length > MANY_TOOLS ? toolsThatMatter(offered, message) : offered;
  const text = message.texts.join("\n\n").replace(INTERRUPTION, "");
  const isWritten = callsInText(format) && message.calls.length === 0;
  const reply = isWritten
    ? readCapturedReply(text, tools, dialectNamed(format.dialect))
    : readNative(text, message.calls, tools);
  for (const part of reply.content) {
    if (part.type !== "tool-call" || part.mistake) continue;
    const tool = findTool(tools, part);
    const mistake = tool && checkForeignInput(tool, part.input);
    if (mistake) part.mistake = mistake;
  }
  if (message.reasoning) reply.content.unshift(message.reasoning);
  return reply;
}

/** As Claude Code and Codex name an MCP tool, or as Cline does. */
export function splitMcpName(name: string): { name: string; server?: string } {
  const [, server, own] = /^mcp__(.{1,200}?)__(.+)$/.exec(name) ?? [];
  return own ? { name: own, server } : splitClineName(name);
}

export function splitClineName(name: string): { name: string; server?: string } {
  const at = name.indexOf(MCP_SEPARATOR);
  return at > 0 ? { name: name.slice(at + MCP_SEPARATOR.length), server: name.slice(0, at) } : { name };
}

/** A decoder goes through all its tools, so a long list for each of many replies would cost their product. */
function toolsThatMatter(
  offered: readonly ToolDefinition[],
  { texts, calls }: CapturedMessage,
): ToolDefinition[] {
  const byName = toolsByName.get(offered) ?? new Map<string, ToolDefinition[]>();
  if (byName.size === 0)
    for (const tool of offered)
      byName.set(tool.name, [...(byName.get(tool.name) ?? []).slice(0, MANY_TOOLS), tool]);
  toolsByName.set(offered, byName);
  const words = [
    ...calls.map(({ name }) => splitMcpName(name).name),
    ...texts.flatMap((text) => text.match(/[\w.-]+/g) ?? []),
  ];
  const named = words.flatMap((word) => byName.get(word) ?? []);
  return [...new Set([...offered.slice(0, MANY_TOOLS), ...named])];
}

function readNative(text: string, calls: CapturedCall[], offered: readonly ToolDefinition[]): Reply {
  // A history that lists no tools says nothing about which ones existed.
  const tools =
    offered.length > 0
      ? offered
      : [...new Set(calls.map(({ name }) => name))].map((name) => ({
          ...splitMcpName(name),
          description: "",
          inputSchema: {},
        }));
  const model = { id: "", source: "" };
  const decoder = protocolFor({ protocol: FUNCTION_CALLING }).createDecoder(
    { systemPrompt: "", tools, model, mode: "act", strict: false },
    () => {},
  );
  if (text) decoder.push({ type: "text", text });
  const reply = decoder.end({
    finishReason: "stop",
    calls: calls.map(({ id = "", name, argumentsText }) => ({ id, name, argumentsText })),
  });
  const content = reply.content.map((part) => {
    if (part.type !== "tool-call") return part;
    const call = namedAsOffered(part, tools);
    const closing = closingOf(call);
    if (closing) reply.closing = closing.closing;
    return closing ? { type: "text" as const, text: closing.text } : throughMcp(call);
  });
  return { ...reply, content };
}

/** Our decoder knows a tool by the name that we would send. Another agent sent a name of its own. */
function namedAsOffered(call: ToolCallPart, tools: readonly ToolDefinition[]): ToolCallPart {
  const { mistake, ...rest } = call;
  if (mistake?.kind !== "unknown-tool") return call;
  const { name, server } = splitMcpName(call.toolName);
  const isOffered = findTool(tools, { toolName: name, server });
  return isOffered ? { ...rest, toolName: name, ...(server !== undefined && { server }) } : call;
}

/** Cline ends a task with a function call too, which a conversation holds as text. */
function closingOf({ toolName, input }: ToolCallPart) {
  const tag = Object.values(CLOSING_TAGS).find(({ name }) => name === toolName);
  const text = tag && stringOf(objectOf(input)[tag.parameters[0]]);
  return tag && text ? { text, closing: tag.closing } : undefined;
}

function throughMcp(call: ToolCallPart): ToolCallPart {
  const { server_name, tool_name, arguments: written } = objectOf(call.input);
  const [server, name] = [stringOf(server_name), stringOf(tool_name)];
  if (call.toolName !== MCP_TAG || !server || !name) return call;
  const [read] = readNative("", [{ id: call.toolCallId, name, argumentsText: asText(written) }], []).content;
  return read?.type === "tool-call" ? { ...read, server } : call;
}
