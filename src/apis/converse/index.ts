import { objectOf, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ApiReader } from "../api.ts";
import { readFigures, withCachedInput } from "../figures.ts";
import { type PartEvent, PartEventReader } from "../part-event-reader.ts";
import { ownsRequest, readMessage, readRequest } from "./read-request.ts";

const ENDINGS = new Map<unknown, PartEvent["ending"]>([
  ["max_tokens", "max-tokens"],
  ["content_filtered", "content-filter"],
  ["guardrail_intervened", "content-filter"],
]);

const COUNTS = {
  inputTokens: ["inputTokens"],
  outputTokens: ["outputTokens"],
  cacheReadTokens: ["cacheReadInputTokens"],
  cacheWriteTokens: ["cacheWriteInputTokens"],
};

/** Amazon Bedrock's API. Its streams are binary, so only a whole answer is read. */
export const converse: ApiReader = {
  label: "Bedrock Converse",
  ownsRequest,
  readRequest,
  ownsEvent: ({ output, stopReason }) => Boolean(stopReason && objectOf(output).message),
  createEventReader: (onDelta) => new PartEventReader(readAnswer, onDelta),
};

function readAnswer({ output, stopReason, usage }: JsonObject): PartEvent {
  return {
    blocks: readMessage(objectOf(objectOf(output).message)).flatMap(({ blocks }) => blocks),
    stopReason: stringOf(stopReason),
    ending: ENDINGS.get(stopReason),
    usage: withCachedInput(readFigures(usage, COUNTS)),
  };
}
