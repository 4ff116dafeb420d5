import { asText, instantOf, keywordOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { readBlock } from "../../apis/messages/read-request.ts";
import {
  imageBlock,
  imageBlockAt,
  otherBlock,
  type SentBlock,
  type SentMessage,
  sentResult,
  withResults,
} from "../../apis/sent-prompt.ts";
import type { MessageShape } from "./shape.ts";

const OUTPUT_TYPES = new Set<unknown>(["text", "json", "error-text", "error-json", "execution-denied"]);

/** The Vercel AI SDK's model messages and UI messages, from version 4 on. */
export const aiSdk: MessageShape = {
  owns: ({ role, content, parts, toolInvocations }) =>
    typeof role === "string" &&
    (objectsIn(content).some(({ type }) => type === "tool-call" || type === "tool-result") ||
      objectsIn(parts).some(({ type }) => type) ||
      Array.isArray(toolInvocations)),

  read({ role, content, parts, toolInvocations, ...fields }) {
    const speaker = keywordOf(role) === "tool" ? "user" : (keywordOf(role) ?? "");
    const invoked = objectsIn(toolInvocations).map((toolInvocation) => ({
      type: "tool-invocation",
      toolInvocation,
    }));
    const written = typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);
    const own = objectsIn(parts).length > 0 ? objectsIn(parts) : invoked;
    // Where a message has both, its content repeats the text of its parts.
    const isRepeated = content === "" || own.some(({ type }) => type === "text");
    const steps = stepsOf(isRepeated ? own : [...own, ...written]);
    const facts = { createdAt: instantOf(fields.createdAt) };
    return steps
      .flatMap((step, at) => withResults(speaker, step.flatMap(readPart), at === 0 ? fields : {}))
      .map((message) => ({ ...message, facts }));
  },
};

/** A UI message holds all the replies of a run. Where no `step-start` divides them, text after a result does. */
function stepsOf(parts: JsonObject[]): JsonObject[][] {
  const isMarked = parts.some(({ type }) => type === "step-start");
  const steps: JsonObject[][] = [[]];
  for (const [at, part] of parts.entries()) {
    const begins = isMarked
      ? part.type === "step-start"
      : part.type === "text" && isToolPart(parts[at - 1] ?? {});
    if (begins) steps.push([]);
    if (part.type !== "step-start") steps.at(-1)?.push(part);
  }
  return steps.filter((step) => step.length > 0);
}

function isToolPart({ type }: JsonObject): boolean {
  return /^(?:dynamic-tool$|tool-(?!call$|result$|approval-re))/.test(asText(type));
}

function readPart(part: JsonObject): (SentBlock | SentMessage)[] {
  if (part.type === "tool-call") return [callOf(part)];
  if (part.type === "tool-result") return [readResult(part)];
  if (!isToolPart(part)) return [readMedia(part)];
  const tool = objectOf(
    part.toolInvocation ?? { toolName: asText(part.type).slice("tool-".length), ...part },
  );
  const { toolCallId, state, errorText } = tool;
  if (state === "output-error" || state === "output-denied")
    return [callOf(tool), sentResult(toolCallId, errorText ?? objectOf(tool.approval).reason, true)];
  const hasResult = "output" in tool || "result" in tool || state === "output-available";
  return hasResult ? [callOf(tool), sentResult(toolCallId, tool.output ?? tool.result)] : [callOf(tool)];
}

export function callOf({ toolCallId, toolName, input, args, rawInput }: JsonObject): SentBlock {
  return {
    kind: "call",
    id: stringOf(toolCallId),
    name: asText(toolName),
    text: asText(input ?? args ?? rawInput),
  };
}

function readResult({ toolCallId, output, result, isError }: JsonObject): SentMessage {
  const { type, value, reason } = objectOf(output);
  if (type === "content") return { ...sentResult(toolCallId, ""), blocks: objectsIn(value).map(readMedia) };
  return OUTPUT_TYPES.has(type) && !("text" in objectOf(output))
    ? sentResult(toolCallId, value ?? reason, type !== "text" && type !== "json")
    : sentResult(toolCallId, output ?? result, isError === true);
}

function readMedia(part: JsonObject): SentBlock {
  const source = stringOf(part.url ?? part.image ?? objectOf(part.data).data ?? part.data);
  const mediaType = asText(part.mediaType ?? part.mimeType);
  if (!source) return readBlock(part);
  if (part.type !== "image" && !mediaType.startsWith("image/")) return otherBlock(part);
  return mediaType && !source.includes(":") ? imageBlock(mediaType, source) : imageBlockAt(source);
}
