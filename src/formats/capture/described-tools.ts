import { isJsonObject, type JsonSchema } from "../../agent/json.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { readSystemPrompt } from "../../protocols/xml/system-prompt.ts";
import { PROTOCOL_TAGS } from "../../protocols/xml/vocabulary.ts";
import { parseWithinLimits } from "../limits.ts";
import { literalsIn } from "./literals.ts";

/** A system prompt, taken apart into what serves any protocol and what teaches XML calls. */
interface XmlPrompt {
  systemPrompt: string;
  /** The other agent's own instructions. Absent when there are none, or they are ours. */
  xmlTemplate?: string;
  dialect?: string;
  tools: ToolDefinition[];
}

const CLINE_INSTRUCTIONS = /^={4,9}\n{1,3}TOOL USE$/m;
/** How the prompt of Wireloupe's first release begins, which laid its tools out as Cline does. */
const OUR_INSTRUCTIONS =
  "You can call tools. To call one, write its name as an XML tag, with a tag inside for each parameter.";

/** Reads the layouts of Cline, Roo Code and our own XML protocol. Any other prompt stays whole. */
export function readXmlPrompt(prompt: string): XmlPrompt {
  const own = readSystemPrompt(prompt);
  if (own) return own;
  const ours = prompt.indexOf(OUR_INSTRUCTIONS);
  const start = ours >= 0 ? ours : prompt.search(CLINE_INSTRUCTIONS);
  if (start < 0) return { systemPrompt: prompt, tools: [] };
  const instructions = prompt.slice(start);
  let server: string | undefined;
  const tools = instructions.split(/^(?=#{1,3} )/m).flatMap((section) => {
    server = /^## (\S+)/.exec(section)?.[1] ?? server;
    if (section.startsWith("### Available Tools")) return listedTools(section, server);
    return [taggedTool(section) ?? serverTool(section) ?? []].flat();
  });
  return {
    systemPrompt: prompt.slice(0, start).trim(),
    ...(ours < 0 && { xmlTemplate: instructions }),
    tools: tools.filter(({ name }) => !PROTOCOL_TAGS.has(name)),
  };
}

/** `- path: (required) …` in Cline, and `- path (string, required): …` in ours. */
const PARAMETER = /^- ([\w-]+):? \((?:(\w+)[^,\n]{0,60}, )?(required|optional)[^\n)]{0,400}\):? ?(.*)$/gm;
const TYPES = new Set(["string", "number", "integer", "boolean", "array", "object"]);

/** A heading with the tool's name, its description, its parameters, and its tag as a model writes it. */
function taggedTool(section: string): ToolDefinition | undefined {
  const [heading = "", name] = /^## ([\w.-]+)\n(?:Description: )?/.exec(section) ?? [];
  if (!name || !section.includes(`\n<${name}>`)) return undefined;
  const rest = section.slice(heading.length);
  const parameters = [...rest.matchAll(PARAMETER)];
  const end = Math.min(parameters[0]?.index ?? Infinity, rest.search(/^(?:Parameters:|Usage:|<[\w.-]+>)/m));
  const properties = parameters.map(([, key = "", type = "", , description]) => {
    return [key, { type: TYPES.has(type) ? type : "string", ...(description && { description }) }] as const;
  });
  const required = parameters.filter((match) => match[3] === "required").map(([, key]) => key);
  const inputSchema = { type: "object", properties: Object.fromEntries(properties), required };
  return { name, description: rest.slice(0, end).trim(), inputSchema };
}

function serverTool(section: string): ToolDefinition | undefined {
  const [heading = "", name, server] = /^### (\S+) \(server: ([^\n]{1,200})\)\n/.exec(section) ?? [];
  const [description = "", rest = ""] = section.slice(heading.length).split(/^Arguments: /m);
  const inputSchema = name && parseWithinLimits(rest.split("\n", 1)[0] ?? "");
  return name && isJsonObject(inputSchema)
    ? { name, server, description: description.trim(), inputSchema }
    : undefined;
}

/** Cline lists a server's tools as `- name: description`, each with an indented `Input Schema:`. */
function listedTools(section: string, server: string | undefined): ToolDefinition[] {
  const stretches = section.split(/^ {0,8}Input Schema:$/m);
  return stretches.slice(1).flatMap((after, at) => {
    const before = stretches[at] ?? "";
    const entry = /^- ([\w.-]+): ?/m.exec(before);
    if (!entry?.[1]) return [];
    const description = before.slice(entry.index + entry[0].length).trim();
    return [{ name: entry[1], server, description, inputSchema: firstSchemaIn(after) }];
  });
}

function firstSchemaIn(text: string): JsonSchema {
  const [first] = literalsIn(text);
  return isJsonObject(first?.value) ? first.value : { type: "object" };
}
