import { asText } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ModelRequest, ReplyMessage, RequestImage, UserMessage } from "../../agent/model-request.ts";
import { dataUrlOf, markedResult, paragraphs } from "../../agent/model-text.ts";
import type { WriteContext, WrittenRequest } from "../api.ts";
import { CallIds } from "../call-ids.ts";
import { type ItemFormat, WrittenHistory } from "../replay.ts";
import { systemTextOf, wellFormedJson, withExtraBody } from "../request-body.ts";
import { readOutputItem } from "./read-request.ts";

const LEAST_TOKEN_LIMIT = 16;

/** An item's `id` is checked against the reasoning before it, so only one that is replayed has any. */
const ITEMS: ItemFormat = {
  read: readOutputItem,
  // llama.cpp needs the `type`.
  text: (text, original) =>
    original?.id
      ? { ...original, status: "completed", content: [{ type: "output_text", text, annotations: [] }] }
      : { ...original, type: "message", role: "assistant", content: text },
  call: ({ id, name, input }, original) => ({
    ...original,
    type: "function_call",
    call_id: id,
    name,
    arguments: wellFormedJson(input),
  }),
};

export function writeRequest(request: ModelRequest, { modelId, sampling }: WriteContext): WrittenRequest {
  const instructions = systemTextOf(request.messages);
  // Left unsaid, `strict` is on, and then most tools' schemas are refused.
  const tools = request.tools.map((tool) => ({ type: "function", ...tool, strict: tool.strict ?? false }));
  const ids = new CallIds(/^[\w-]{1,64}$/);
  const history = new WrittenHistory<JsonObject>(["responses", instructions, tools], ids, ITEMS);
  const { entries } = history;

  for (const message of request.messages) {
    if (message.role === "assistant") entries.push(...withPhase(history.itemsOf(message), message));
    else if (message.role === "user") addUser(entries, message);
    else if (message.role === "tool") {
      const output = contentOf(markedResult(message), message.resultImages ?? []);
      entries.push({ type: "function_call_output", call_id: ids.forResult(message.callId), output });
    }
  }

  const { toolChoice: choice } = request;
  const { maxTokens, reasoningEffort: effort } = sampling;
  const fields = {
    ...(tools.length > 0 && {
      tools,
      tool_choice: typeof choice === "object" ? { type: "function", ...choice } : choice,
      parallel_tool_calls: request.parallelCalls,
    }),
    // Otherwise OpenAI keeps the conversation for 30 days. Reasoning then has to travel with the history.
    store: false,
    include: ["reasoning.encrypted_content"],
    stream: true,
    temperature: sampling.temperature,
    top_p: sampling.topP,
    max_output_tokens: maxTokens === undefined ? undefined : Math.max(LEAST_TOKEN_LIMIT, maxTokens),
    reasoning: effort && (effort === "none" ? { effort } : { effort, summary: "auto" }),
  };
  const body = { model: modelId, instructions, input: entries, ...withExtraBody(fields, sampling.extraBody) };
  return { body, prefix: history.prefix, lostReasoning: history.lostReasoning };
}

/** A model that sees its commentary as a final answer stops early, so the phase outlives the reasoning. */
function withPhase(items: JsonObject[], { own }: ReplyMessage): JsonObject[] {
  const phase = own?.verbatim?.items.findLast((item) => item.phase)?.phase;
  return items.map((item) => (phase && item.type === "message" && !item.id ? { ...item, phase } : item));
}

/** Local servers pass the items to chat templates that want roles to alternate, so plain neighbours merge. */
function addUser(entries: JsonObject[], { text, images = [], resultImages = [] }: UserMessage): void {
  const last = entries.at(-1);
  const before =
    last?.role === "user" && typeof last.content === "string" ? asText(entries.pop()?.content) : "";
  const content = contentOf(paragraphs(before, text), [...images, ...resultImages]);
  entries.push({ type: "message", role: "user", content });
}

function contentOf(text: string, images: RequestImage[]): string | JsonObject[] {
  if (images.length === 0) return text;
  const pictures = images.map((image) => ({
    type: "input_image",
    image_url: dataUrlOf(image),
    detail: "auto",
  }));
  return text ? [{ type: "input_text", text }, ...pictures] : pictures;
}
