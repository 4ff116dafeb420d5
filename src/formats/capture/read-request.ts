import { objectOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { Sampling, ToolChoice } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { readRequest } from "../../apis/index.ts";
import { readMessages, shapeOf } from "../shapes/index.ts";
import { type CapturedMessage, isNoMessage, toCapturedMessage } from "./captured-message.ts";
import { withNotesApart } from "./injected-text.ts";
import { splitClineName } from "./read-turn.ts";
import { withoutPlaceholders } from "./read-user.ts";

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
  const entries = Array.isArray(request.messages) ? request.messages.map(objectOf) : [];
  const isFrameworks = entries.some(shapeOf);
  const { modelId, toolChoice, sampling, ...sent } = readRequest(
    isFrameworks ? { ...request, messages: [] } : request,
  );
  const all = [...sent.messages.map(toCapturedMessage), ...(isFrameworks ? readMessages(entries) : [])];
  const messages = all.filter((message) => !isNoMessage(message));
  const unreadable = all.length - messages.length;
  const start = messages.findIndex(({ role }) => role !== "system");
  const history = start === -1 ? [] : withoutPlaceholders(withNotesApart(messages.splice(start)));
  for (const { skipped, images } of messages)
    history[0]?.skipped.push(...skipped, ...images.map(({ type }) => type));
  const systemPrompt = messages.flatMap(({ texts }) => texts).join("\n\n");
  const tools = sent.tools
    .filter(({ name }) => name)
    .map(({ name, description, parameters }) => ({
      ...splitClineName(name),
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
