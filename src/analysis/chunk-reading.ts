import { asText, objectsIn } from "../agent/fields.ts";
import { isJsonObject, type JsonObject, parseJson } from "../agent/json.ts";

/** One thing that a line of a response says. */
export interface Reading {
  kind:
    | "text"
    | "reasoning"
    | "call"
    | "arguments"
    | "finish"
    | "usage"
    | "error"
    | "done"
    | "comment"
    | "unreadable";
  text: string;
  /** With `call` and `arguments`: which call, as far as the server says. */
  call?: { index: string; id: string };
}

export function readLine(line: string): Reading[] {
  if (line.startsWith(":")) return [{ kind: "comment", text: "" }];
  if (!line.startsWith("data:")) return line.startsWith("{") ? readChunk(parseJson(line)) : [];
  const data = line.slice("data:".length).trim();
  if (data === "[DONE]") return [{ kind: "done", text: "" }];
  const chunk = parseJson(data);
  return chunk === undefined ? [{ kind: "unreadable", text: "" }] : readChunk(chunk);
}

/** Reads a streamed chunk or a whole answer. */
export function readChunk(value: unknown): Reading[] {
  // Gemini wraps an error in a list.
  const chunk: unknown = Array.isArray(value) ? value[0] : value;
  if (!isJsonObject(chunk)) return [];
  const [choice = {}] = objectsIn(chunk.choices);
  const delta = [choice.delta, choice.message].find(isJsonObject) ?? {};
  const readings: Reading[] = [
    { kind: "reasoning", text: asText(delta.reasoning_content ?? delta.reasoning) },
    ...readContent(delta.content),
    ...objectsIn(delta.tool_calls).flatMap(readCall),
    { kind: "finish", text: asText(choice.finish_reason) },
    { kind: "usage", text: readUsage(chunk.usage) },
    {
      kind: "error",
      text: asText(isJsonObject(chunk.error) ? (chunk.error.message ?? chunk.error) : chunk.error),
    },
  ];
  return readings.filter((reading) => reading.text);
}

/** Mistral sends a list of parts, with its reasoning nested in one of them. */
function readContent(content: unknown): Reading[] {
  if (!Array.isArray(content)) return [{ kind: "text", text: asText(content) }];
  return objectsIn(content).flatMap((part): Reading[] =>
    part.thinking === undefined
      ? [{ kind: "text", text: asText(part.text) }]
      : readContent(part.thinking).map(({ text }) => ({ kind: "reasoning", text })),
  );
}

function readCall(call: JsonObject): Reading[] {
  if (!isJsonObject(call.function)) return [];
  const which = { index: asText(call.index), id: asText(call.id) };
  return [
    { kind: "call", text: asText(call.function.name), call: which },
    { kind: "arguments", text: asText(call.function.arguments), call: which },
  ];
}

function readUsage(usage: unknown): string {
  if (!isJsonObject(usage) || usage.prompt_tokens === undefined) return "";
  return `${asText(usage.prompt_tokens)} → ${asText(usage.completion_tokens)}`;
}
