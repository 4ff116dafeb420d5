import { asText, keywordOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import {
  imageBlockAt,
  optionsOf,
  otherBlock,
  samplingOf,
  type SentBlock,
  type SentMessage,
  type SentPrompt,
  sentTool,
} from "../sent-prompt.ts";

type PartReader = (part: JsonObject) => SentBlock;

export function readRequest(body: JsonObject): SentPrompt {
  const { messages, tools, functions, ...options } = body;
  const { temperature, top_p: topP, seed } = body;
  return {
    modelId: stringOf(body.model),
    sampling: samplingOf({
      temperature,
      topP,
      maxTokens: body.max_tokens ?? body.max_completion_tokens,
      seed,
      reasoningEffort: body.reasoning_effort,
    }),
    parallelCalls: readParallelCalls(body),
    toolChoice: readToolChoice(body.tool_choice),
    options: optionsOf(options),
    tools: objectsIn(tools ?? functions).map((entry) => {
      const tool = objectOf(entry.function ?? entry);
      return sentTool(entry, tool, tool.parameters ?? tool.inputSchema);
    }),
    messages: Array.isArray(messages) ? messages.map((entry) => readMessage(objectOf(entry))) : [],
  };
}

export function readParallelCalls({ parallel_tool_calls: allowed }: JsonObject): boolean | undefined {
  return typeof allowed === "boolean" ? allowed : undefined;
}

export function readToolChoice(choice: unknown): SentPrompt["toolChoice"] {
  if (choice === "auto" || choice === "none" || choice === "required") return choice;
  const name = stringOf(objectOf(objectOf(choice).function ?? choice).name);
  return name === undefined ? undefined : { name };
}

/** Other APIs keep this outline and have parts of their own, which `partReader` reads. */
export function readMessage(entry: JsonObject, partReader: PartReader = readPart): SentMessage {
  const { role, content, tool_calls, function_call, tool_call_id, refusal, ...fields } = entry;
  const written = keywordOf(role) ?? "";
  if (written === "tool" || written === "function")
    return { role: "tool", blocks: readResult(content, partReader), callId: stringOf(tool_call_id), fields };
  const field = stringOf(entry.reasoning_content) ? "reasoning_content" : "reasoning";
  const reasoning = stringOf(entry[field]) ?? objectsIn(entry.reasoning_details).map(textOfDetail).join("");
  const calls = objectsIn([tool_calls, function_call].flat()).map((call): SentBlock => {
    const { name, ...rest } = objectOf(call.function ?? call.custom ?? call);
    const input = call.custom ? rest : (rest.arguments ?? rest.args ?? rest.input ?? rest.parameters);
    return { kind: "call", id: stringOf(call.id), name: asText(name), text: asText(input) };
  });
  const blocks = [...readContent([content, refusal].flat(), partReader), ...calls];
  if (reasoning) blocks.unshift({ kind: "reasoning", text: reasoning, field });
  return { role: written, blocks, fields };
}

/** An entry of OpenRouter's `reasoning_details`. An encrypted one has nothing to read. */
function textOfDetail({ text, summary }: JsonObject): string {
  return stringOf(text) ?? stringOf(summary) ?? "";
}

/** A tool may give any JSON, which only looks like a list of parts by chance. */
export function readResult(content: unknown, partReader: PartReader): SentBlock[] {
  if (typeof content !== "object" || content === null) return readContent(content, partReader);
  const isTyped = Array.isArray(content) && content.every((part) => objectOf(part).type);
  const blocks = isTyped ? readContent(content, partReader) : [];
  return blocks.length > 0 && blocks.every(({ kind }) => kind !== "other") ? blocks : [otherBlock(content)];
}

function readContent(content: unknown, partReader: PartReader): SentBlock[] {
  const parts = [content].flat().filter((part) => part != null && part !== "");
  return parts.map((part) => (isJsonObject(part) ? partReader(part) : { kind: "text", text: asText(part) }));
}

export function readPart(part: JsonObject): SentBlock {
  const type = keywordOf(part.type);
  if (type === "thinking" || type === "reasoning") {
    // Mistral nests text parts in its thinking.
    const pieces = [part.thinking ?? part.reasoning ?? part.text].flat();
    return { kind: "reasoning", text: pieces.map((piece) => asText(objectOf(piece).text ?? piece)).join("") };
  }
  if (part.image_url) return imageBlockAt(asText(objectOf(part.image_url).url ?? part.image_url));
  const text =
    part.text ?? part.refusal ?? (type === "text" ? (part.content ?? part.value ?? "") : undefined);
  return typeof text === "string" ? { kind: "text", text } : otherBlock(part);
}
