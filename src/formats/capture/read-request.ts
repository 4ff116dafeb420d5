import type { JsonObject } from "../../agent/json.ts";
import type { Sampling, ToolChoice } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { readRequest } from "../../apis/index.ts";
import { type CapturedMessage, toCapturedMessage } from "./captured-message.ts";
import { withNotesApart } from "./injected-text.ts";
import { splitMcpName } from "./read-turn.ts";

/** Everything in a request besides its history. */
export interface CapturedSetup {
  modelId?: string;
  systemPrompt: string;
  tools: ToolDefinition[];
  toolChoice?: ToolChoice;
  sampling: Sampling;
}

interface CapturedRequest {
  setup: CapturedSetup;
  history: CapturedMessage[];
  /** The number of entries that are no message. */
  unreadable: number;
  continuesFrom?: string;
}

export function readCapturedRequest(request: JsonObject): CapturedRequest {
  const { modelId, toolChoice, sampling, ...sent } = readRequest(request);
  const messages = sent.messages.flatMap((message) => toCapturedMessage(message) ?? []);
  const start = messages.findIndex(({ role }) => role !== "system");
  const unreadable = sent.messages.length - messages.length;
  const history = start === -1 ? [] : withNotesApart(messages.splice(start));
  const systemPrompt = messages.flatMap(({ texts }) => texts).join("\n\n");
  const tools = sent.tools
    .filter(({ name }) => name)
    .map(({ name, description, parameters }) => ({
      ...splitMcpName(name),
      description,
      inputSchema: Object.keys(parameters).length > 0 ? parameters : { type: "object", properties: {} },
    }));
  return {
    setup: { modelId, systemPrompt, tools, toolChoice, sampling },
    history,
    unreadable,
    continuesFrom: sent.continuesFrom,
  };
}
