import { asText, numberOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Sampling, ToolChoice } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { type CapturedMessage, readMessage } from "./captured-message.ts";
import { splitMcpName } from "./read-turn.ts";

/** Everything in a request besides its history. */
export interface CapturedSetup {
  modelId?: string;
  systemPrompt: string;
  tools: ToolDefinition[];
  toolChoice?: ToolChoice;
  sampling: Sampling;
}

export interface CapturedRequest {
  setup: CapturedSetup;
  history: CapturedMessage[];
  /** The number of entries that are no message. */
  unreadable: number;
}

export function readRequest(request: JsonObject): CapturedRequest {
  const entries: unknown[] = Array.isArray(request.messages) ? request.messages : [];
  const messages = [{ role: "system", content: request.system }, ...objectsIn(entries)].flatMap(
    (entry) => readMessage(entry) ?? [],
  );
  const start = messages.findIndex(({ role }) => role !== "system");
  const unreadable = entries.length + 1 - messages.length;
  const history = start === -1 ? [] : messages.splice(start);
  const setup = {
    modelId: stringOf(request.model),
    systemPrompt: messages.flatMap(({ texts }) => texts).join("\n\n"),
    tools: objectsIn(request.tools ?? request.functions).flatMap(readTool),
    toolChoice: readToolChoice(request.tool_choice),
    sampling: readSampling(request),
  };
  return { setup, history, unreadable };
}

function readTool(entry: JsonObject): ToolDefinition[] {
  const tool = isJsonObject(entry.function) ? entry.function : entry;
  const name = stringOf(tool.name);
  const inputSchema = [tool.parameters, tool.input_schema].find(isJsonObject) ?? {
    type: "object",
    properties: {},
  };
  return name ? [{ ...splitMcpName(name), description: asText(tool.description), inputSchema }] : [];
}

function readToolChoice(choice: unknown): ToolChoice | undefined {
  if (choice === "auto" || choice === "none" || choice === "required") return choice;
  const name = stringOf(objectOf(objectOf(choice).function ?? choice).name);
  return name === undefined ? undefined : { name };
}

function readSampling(request: JsonObject): Sampling {
  const sampling = {
    temperature: request.temperature,
    topP: request.top_p,
    maxTokens: request.max_tokens ?? request.max_completion_tokens,
    seed: request.seed,
  } satisfies { [Key in keyof Sampling]: unknown };
  const numbers = Object.entries(sampling).map(([key, value]) => [key, numberOf(value)] as const);
  return Object.fromEntries(numbers.filter(([, value]) => value !== undefined));
}
