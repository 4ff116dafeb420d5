// Where each family of instrumentation puts a request's messages among a span's attributes.
import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { readFigures } from "../../apis/figures.ts";
import { holdsSomething } from "../capture/captured-message.ts";
import { decoded } from "../capture/find-lists.ts";
import type { Step } from "./model-call.ts";
import type { Span } from "./spans.ts";

type Content = Pick<Step, "input" | "output" | "system" | "tools">;
type At = (path: string) => unknown;

const COUNTS = {
  inputTokens: [
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "llm.token_count.prompt",
    "llm.usage.prompt_tokens",
    "ai.usage.inputTokens",
    "ai.usage.promptTokens",
  ],
  outputTokens: [
    "gen_ai.usage.output_tokens",
    "gen_ai.usage.completion_tokens",
    "llm.token_count.completion",
    "llm.usage.completion_tokens",
    "ai.usage.outputTokens",
    "ai.usage.completionTokens",
  ],
  cacheReadTokens: [
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
    "ai.usage.cachedInputTokens",
  ],
  cacheWriteTokens: [
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_creation_input_tokens",
    "llm.token_count.prompt_details.cache_write",
  ],
  reasoningTokens: ["gen_ai.usage.reasoning_tokens", "llm.token_count.completion_details.reasoning"],
};

const CONVENTIONS: Record<string, (at: At, span: Span) => Content> = {
  OpenTelemetry: (at) => ({
    input: at("gen_ai.input.messages"),
    output: at("gen_ai.output.messages"),
    system: at("gen_ai.system_instructions"),
    tools: at("gen_ai.tool.definitions"),
  }),
  "Google ADK": (at) => ({
    input: at("gcp.vertex.agent.llm_request"),
    output: at("gcp.vertex.agent.llm_response"),
  }),
  OpenLLMetry: (at) => ({
    input:
      stringOf(at("gen_ai.prompt")) ?? listOf(at("gen_ai.prompt") ?? at("llm.prompts")).map(fromOpenLlmetry),
    output:
      stringOf(at("gen_ai.completion")) ??
      listOf(at("gen_ai.completion") ?? at("llm.completions")).map((it) =>
        fromOpenLlmetry({ role: "assistant", ...it }),
      ),
    tools: listOf(at("llm.request.functions")).map((tool) => ({
      ...tool,
      parameters: decoded(tool.parameters ?? tool.input_schema),
    })),
  }),
  OpenInference: (at) => ({
    input: listOf(at("llm.input_messages")).map(fromOpenInference),
    output: listOf(at("llm.output_messages")).map(fromOpenInference),
    tools: listOf(at("llm.tools")).map(({ tool }) => objectOf(tool).json_schema),
  }),
  "AI SDK": (at) => {
    const calls = objectsIn(decoded(at("ai.response.toolCalls"))).map((call) => ({
      ...call,
      type: "tool-call",
    }));
    const text = { type: "text", text: asText(at("ai.response.text") ?? at("ai.response.object")) };
    const content = [{ type: "reasoning", text: asText(at("ai.response.reasoning")) }, text, ...calls];
    return {
      input: at("ai.prompt.messages"),
      output: at("ai.response") && [{ role: "assistant", content }],
      tools: at("ai.prompt.tools"),
    };
  },
  "an event for each message": (_, { events }) => ({
    input: events.flatMap(({ name, attributes }) => {
      const [, role] = /^gen_ai\.(\w+)\.message$/.exec(name) ?? [];
      return role
        ? { role, ...attributes, content: partsOrText(attributes.content), tool_call_id: attributes.id }
        : [];
    }),
    output: events.findLast(({ name }) => name === "gen_ai.choice")?.attributes.message,
  }),
  "any request and response": (at) =>
    /^(?:llm|generation)$/i.test(asText(at("openinference.span.kind") ?? at("langfuse.observation.type")))
      ? {
          input: at("input.value") ?? at("langfuse.observation.input"),
          output: at("output.value") ?? at("langfuse.observation.output"),
        }
      : {},
};

export function stepOf(span: Span): Step {
  const { name: _name, attributes, events, ...placed } = span;
  // Content that is too large for the span is put on one of its events.
  const sources = [attributes, ...events.map((event) => event.attributes)];
  const at: At = (path) =>
    sources
      .map((source) => path.split(".").reduce<unknown>((value, key) => objectOf(value)[key], source))
      .find((value) => value !== undefined);
  const first = (...paths: string[]) => paths.map(at).find((value) => value !== undefined);
  const isTool =
    first("gen_ai.operation.name") === "execute_tool" ||
    /^tool$/i.test(asText(first("openinference.span.kind", "traceloop.span.kind"))) ||
    at("ai.toolCall");
  if (isTool)
    return {
      ...placed,
      kind: "tool",
      toolName:
        stringOf(first("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name")) ??
        span.name,
      callId: stringOf(first("gen_ai.tool.call.id", "ai.toolCall.id")),
      output: first(
        "gen_ai.tool.call.result",
        "ai.toolCall.result",
        "gcp.vertex.agent.tool_response",
        "traceloop.entity.output",
        "output.value",
      ),
    };
  const contents = Object.values(CONVENTIONS).map((read) => read(at, span));
  const found = (key: keyof Content) => contents.map((content) => content[key]).find(holdsSomething);
  const usage = readFigures(attributes, COUNTS);
  return {
    ...placed,
    kind: found("input") || usage ? "model" : "other",
    input: found("input"),
    output: found("output"),
    system: found("system"),
    tools: found("tools"),
    modelId: stringOf(
      first(
        "gen_ai.response.model",
        "gen_ai.request.model",
        "llm.model_name",
        "llm.request.model",
        "ai.model.id",
      ),
    ),
    usage,
  };
}

function listOf(value: unknown): JsonObject[] {
  return objectsIn(isJsonObject(value) ? Object.values(value) : value);
}

/** A list of parts is flattened to JSON, which a text may be too. */
function partsOrText(content: unknown): unknown {
  const parts = decoded(content);
  const isPart = (part: JsonObject) =>
    /text|tool|image|thinking/.test(asText(part.type ?? Object.keys(part)[0]));
  return objectsIn(parts).length > 0 && objectsIn(parts).every(isPart) ? parts : content;
}

function fromOpenLlmetry({ content, tool_calls, ...fields }: JsonObject): JsonObject {
  // Koog has a reply's calls as its content, and repeats them in the tool's name.
  const asContent = objectsIn(decoded(content));
  if (asContent.length > 0 && asContent.every((call) => call.id && objectOf(call.function).name))
    return { role: "assistant", tool_calls: asContent };
  const calls = listOf(tool_calls);
  const parts = content === "null" ? "" : partsOrText(content);
  const isRepeated = (part: unknown) => calls.length > 0 && objectOf(part).type === "tool_use";
  return {
    role: "user",
    ...fields,
    content: Array.isArray(parts) ? parts.filter((part) => !isRepeated(part)) : parts,
    tool_calls: calls,
  };
}

function fromOpenInference({ message }: JsonObject): JsonObject {
  const {
    content,
    contents,
    tool_calls,
    function_call_name: name,
    function_call_arguments_json: written,
    ...fields
  } = objectOf(message);
  const parts = listOf(contents).map(({ message_content }) => {
    const { image, ...part } = objectOf(message_content);
    return image ? { image_url: objectOf(image).image } : part;
  });
  return {
    ...fields,
    // Langfuse parses a text that is JSON.
    content:
      parts.length > 0
        ? parts.filter((part) => objectOf(part).type !== "tool_use")
        : isJsonObject(content)
          ? asText(content)
          : content,
    tool_calls: listOf(tool_calls).map(({ tool_call }) => tool_call),
    ...(stringOf(name) && { function_call: { name, arguments: written } }),
  };
}
