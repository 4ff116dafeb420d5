import type { JsonSchema } from "../../agent/json.ts";
import type { ToolCallPart, Turn } from "../../agent/message.ts";
import { findTool, shownName, type ToolDefinition, toolKey } from "../../agent/tool.ts";
import { nearestName } from "../mistakes.ts";
import { modelSchema, propertiesOf } from "../model-schema.ts";
import { isTagName } from "../reading/scanner.ts";
import { toolAliases, type ToolAliases } from "../tool-names.ts";

export const MCP_TAG = "use_mcp_tool";
export const QUESTION_TAG = "ask_followup_question";
/** The one parameter of a call whose arguments are a JSON object. */
export const JSON_PARAMETER = "arguments";

/** A tag that is written like a call and stored as the reply's text. */
export interface AnswerTag {
  name: string;
  /** The first holds the text. */
  parameters: readonly [string, ...string[]];
  closing?: Turn["closing"];
}

export const CLOSING_TAGS = {
  completion: { name: "attempt_completion", parameters: ["result", "command"], closing: "completion" },
  plan: { name: "plan_mode_respond", parameters: ["response", "options"], closing: "plan" },
} as const satisfies Record<string, AnswerTag>;

const ANSWER_TAGS: readonly AnswerTag[] = [
  ...Object.values(CLOSING_TAGS),
  { ...CLOSING_TAGS.plan, name: "plan_mode_response" },
  { name: QUESTION_TAG, parameters: ["question", "options"] },
];

/** Cline's own tools. Models that learned them write them unprompted, and are told that they are missing. */
const CLINE_TOOLS = new Set(
  `access_mcp_resource browser_action condense execute_command list_code_definition_names list_files
  load_mcp_documentation new_rule new_task read_file replace_in_file report_bug search_files web_fetch
  write_to_file`.split(/\s+/),
);

type Called = Pick<ToolCallPart, "toolName" | "server">;

const WORD = /[\p{L}\d_.-]+/gu;
const SNAKE_CASE = /^[a-z][a-z0-9]*(_[a-z0-9]+)+$/;

/** The tags that mean something in a reply, given the tools on offer. */
export class Vocabulary {
  readonly tools: readonly ToolDefinition[];
  /** The reply is another agent's, whose tools are not all known. */
  readonly foreign: boolean;
  readonly #aliases: ToolAliases;
  readonly #byName = new Map<string, ToolDefinition[]>();
  readonly #newNames = new Map<string, string>();
  readonly #schemas = new Map<ToolDefinition, JsonSchema>();

  constructor(tools: readonly ToolDefinition[], { foreign = false } = {}) {
    this.tools = tools;
    this.foreign = foreign;
    this.#aliases = toolAliases(tools);
    for (const tool of tools) {
      this.#byName.set(shownName(tool), [...(this.#byName.get(shownName(tool)) ?? []), tool]);
      if (tool.renamed !== undefined) this.#newNames.set(toolKey(tool), tool.renamed);
    }
  }

  /** The tool that a bare name or an alias means. A name that several servers share means none. */
  toolNamed(name: string): ToolDefinition | undefined {
    const named = this.#byName.get(name) ?? [];
    return named.length === 1
      ? named[0]
      : (this.#aliases.toolOf(name) ?? named.find((tool) => tool.server === undefined));
  }

  /** The first word of a text that names a tool, as in `functions.get_time`. */
  firstToolIn(text: string): string | undefined {
    return text
      .match(WORD)
      ?.map((word) => word.replace(/^functions\./, ""))
      .find((word) => this.toolNamed(word));
  }

  /** The name by which the dialects that have no place for a server call a tool. */
  aliasOf(tool: Pick<ToolDefinition, "name" | "server">): string {
    return this.#aliases.aliasOf(tool);
  }

  aliasOfCalled({ toolName, server }: Called): string {
    return this.aliasOf({ name: toolName, server });
  }

  /** The name by which the model knows a tool, where a call has a place for the server too. */
  nameOf(name: string, server?: string): string {
    return this.#newNames.get(toolKey({ name, server })) ?? name;
  }

  toolOfServer(server: string, name: string): ToolDefinition | undefined {
    return this.#byName.get(name)?.find((tool) => tool.server === server);
  }

  tagOf(name: string): string {
    return isTagName(this.nameOf(name)) ? this.nameOf(name) : this.#aliases.aliasOf({ name });
  }

  /** A tool of the same name wins, so `ask_followup_question` is an answer only while that tool is off. */
  answerTag(name: string): AnswerTag | undefined {
    if (this.foreign && name === QUESTION_TAG) return undefined;
    if (this.#byName.get(name)?.some((tool) => tool.server === undefined)) return undefined;
    return ANSWER_TAGS.find((tag) => tag.name === name);
  }

  isKnown(name: string): boolean {
    const isOwn = name === MCP_TAG || ANSWER_TAGS.some((tag) => tag.name === name);
    return isOwn || this.#byName.has(name) || this.#aliases.toolOf(name) !== undefined;
  }

  /** Whether an unknown tag that starts a line is a try at a call, rather than some XML in the answer. */
  looksLikeTool(name: string): boolean {
    if (CLINE_TOOLS.has(name)) return true;
    if (this.foreign)
      return SNAKE_CASE.test(name) && !/^(environment_details|task_progress|tool_.*)$/.test(name);
    return name.length >= 8 && nearestName(name, [...this.#byName.keys()], 2) !== undefined;
  }

  schemaOf(tool: ToolDefinition): JsonSchema {
    const schema = this.#schemas.get(tool) ?? modelSchema(tool.inputSchema);
    this.#schemas.set(tool, schema);
    return schema;
  }

  /** Nothing for a tool that is no longer on offer. */
  schemaOfCalled(call: Called): JsonSchema | undefined {
    const tool = findTool(this.tools, call);
    return tool && this.schemaOf(tool);
  }

  parametersOf(name: string): readonly string[] {
    if (name === MCP_TAG) return ["server_name", "tool_name", JSON_PARAMETER];
    const tool = this.toolNamed(name);
    return this.answerTag(name)?.parameters ?? (tool ? [...propertiesOf(this.schemaOf(tool)).keys()] : []);
  }
}

/** The protocol's own tools. A conversation holds their calls as text, or as the calls of other tools. */
export const PROTOCOL_TAGS = new Set<string>([
  MCP_TAG,
  ...Object.values(CLOSING_TAGS).map(({ name }) => name),
]);
