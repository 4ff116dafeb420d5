import { asText, keywordOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { mapSchema } from "../../agent/schema-nodes.ts";
import {
  imageBlock,
  optionsOf,
  otherBlock,
  samplingOf,
  type SentBlock,
  type SentMessage,
  type SentPrompt,
  sentResult,
  type SentTool,
  sentTool,
  withResults,
} from "../sent-prompt.ts";

const TOOL_CHOICES = new Map<unknown, SentPrompt["toolChoice"]>([
  ["auto", "auto"],
  ["none", "none"],
  ["any", "required"],
]);

/** A function's response must be an object, so agents wrap its text under one of these. */
const WRAPPERS = new Set(["output", "result", "content", "error"]);

/** The API takes every name in two spellings, and Python's SDK writes `null` for what is absent. */
export function fieldsOf(value: unknown): JsonObject {
  const entries = Object.entries(objectOf(value)).filter(([, item]) => item !== null);
  return Object.fromEntries(
    entries.map(([name, item]) => [name.replace(/_([a-z])/g, (_, next: string) => next.toUpperCase()), item]),
  );
}

/** Google's Code Assist endpoint has the body under `request`. */
const contentsOf = (body: JsonObject) => [body.contents ?? objectOf(body.request).contents].flat();

export function ownsRequest(body: JsonObject): boolean {
  return objectsIn(contentsOf(body)).some(({ parts }) => parts);
}

export function readRequest(body: JsonObject): SentPrompt {
  // The SDKs keep everything but the model and the contents under `config`.
  const { request, config, ...outer } = fieldsOf(body);
  const { contents, systemInstruction, tools, ...options } = {
    ...outer,
    ...fieldsOf(request),
    ...fieldsOf(config),
  } as JsonObject;
  const {
    temperature,
    topP,
    maxOutputTokens: maxTokens,
    seed,
  } = fieldsOf(options.generationConfig ?? options);
  const system = systemInstruction && {
    role: "system",
    parts: objectOf(systemInstruction).parts ?? systemInstruction,
  };
  return {
    modelId: stringOf(options.model),
    sampling: samplingOf({ temperature, topP, maxTokens, seed }),
    toolChoice: TOOL_CHOICES.get(
      keywordOf(fieldsOf(fieldsOf(options.toolConfig).functionCallingConfig).mode),
    ),
    options: optionsOf(options),
    tools: objectsIn([tools].flat()).flatMap(toolsIn),
    messages: objectsIn([system, contents].flat()).flatMap(readContent),
    continuesFrom: stringOf(options.cachedContent),
  };
}

function toolsIn(entry: JsonObject): SentTool[] {
  const { functionDeclarations, ...builtIn } = fieldsOf(entry);
  const declared = objectsIn(functionDeclarations).map((tool) => {
    const { parametersJsonSchema, parameters } = fieldsOf(tool);
    const schema = mapSchema(objectOf(parameters), (node) =>
      typeof node.type === "string" ? { ...node, type: node.type.toLowerCase() } : node,
    );
    return sentTool(tool, tool, parametersJsonSchema ?? schema);
  });
  return [
    ...declared,
    ...Object.entries(builtIn).map(([name, value]) => sentTool({ [name]: value }, { name }, {})),
  ];
}

export function readContent({ role, parts, ...fields }: JsonObject): SentMessage[] {
  const written = keywordOf(role) ?? "user";
  const speaker =
    written === "model" ? "assistant" : written === "function" || written === "tool" ? "user" : written;
  return withResults(speaker, [parts ?? []].flat().map(readPart), fields);
}

export function readPart(part: unknown): SentBlock | SentMessage {
  if (!isJsonObject(part)) return { kind: "text", text: asText(part) };
  const { thought, thoughtSignature, ...held } = fieldsOf(part);
  const { text, functionCall, functionResponse, inlineData } = held;
  if (functionResponse) return readResult(objectOf(functionResponse));
  if (functionCall) {
    const { id, name, args } = objectOf(functionCall);
    return { kind: "call", id: stringOf(id), name: asText(name), text: asText(args ?? {}) };
  }
  const { mimeType, data } = fieldsOf(inlineData);
  if (asText(mimeType).startsWith("image/")) return imageBlock(asText(mimeType), asText(data));
  if (text === undefined && Object.keys(held).length > 0) return otherBlock(held);
  return thought
    ? { kind: "reasoning", text: asText(text), signed: thoughtSignature !== undefined }
    : { kind: "text", text: asText(text) };
}

function readResult({ id, response, parts }: JsonObject): SentMessage {
  const [[key, value] = [""], ...others] = Object.entries(objectOf(response));
  const isWrapped = others.length === 0 && WRAPPERS.has(key);
  const result = sentResult(id, isWrapped ? value : response, Boolean(objectOf(response).error));
  const media = objectsIn(parts)
    .map(readPart)
    .filter((piece) => "kind" in piece);
  return { ...result, blocks: [...result.blocks, ...media] };
}
