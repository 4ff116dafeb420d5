import { keywordOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ApiReader } from "../api.ts";
import { readFigures, withReasoningOutput } from "../figures.ts";
import { type PartEvent, PartEventReader } from "../part-event-reader.ts";
import { fieldsOf, ownsRequest, readContent, readRequest } from "./read-request.ts";

const COUNTS = {
  inputTokens: ["promptTokenCount"],
  outputTokens: ["candidatesTokenCount"],
  cacheReadTokens: ["cachedContentTokenCount"],
  reasoningTokens: ["thoughtsTokenCount"],
};

/** Google's Code Assist endpoint has each event under `response`. */
const unwrapped = (event: JsonObject) => fieldsOf(event.response ?? event);

/** Google's own API, `generateContent`. */
export const gemini: ApiReader = {
  label: "Gemini",
  ownsRequest,
  readRequest,
  ownsEvent: (event) => ["candidates", "promptFeedback"].some((name) => name in unwrapped(event)),
  createEventReader: (onDelta) => new PartEventReader(readEvent, onDelta),
};

function readEvent(event: JsonObject): PartEvent {
  const { candidates, promptFeedback, usageMetadata, modelVersion } = unwrapped(event);
  const { content, finishReason } = fieldsOf(objectsIn(candidates)[0]);
  const stopReason = stringOf(finishReason ?? fieldsOf(promptFeedback).blockReason);
  return {
    blocks: readContent(fieldsOf(content)).flatMap(({ blocks }) => blocks),
    stopReason,
    ending: endingOf(keywordOf(stopReason) ?? "stop"),
    usage: withReasoningOutput(readFigures(fieldsOf(usageMetadata), COUNTS)),
    modelId: stringOf(modelVersion),
  };
}

function endingOf(reason: string): PartEvent["ending"] {
  if (reason === "stop") return undefined;
  if (reason === "max_tokens") return "max-tokens";
  return /safety|recitation|blocklist|prohibited|spii/.test(reason) ? "content-filter" : "error";
}
