import type { JsonObject } from "../../agent/json.ts";
import { readEntry } from "../../apis/messages/read-request.ts";
import { type CapturedMessage, extendReply, toCapturedMessage } from "../capture/captured-message.ts";
import { aiSdk } from "./ai-sdk.ts";
import { converseMessages, geminiContents, responsesItems } from "./api-entries.ts";
import { genAi } from "./gen-ai.ts";
import { langchain } from "./langchain.ts";
import type { MessageShape } from "./shape.ts";
import { sharegpt } from "./sharegpt.ts";

const SHAPES = [langchain, sharegpt, genAi, aiSdk, geminiContents, converseMessages, responsesItems];

/** Nothing for an entry of Chat Completions or Messages, or one that is no message. */
export function shapeOf(entry: JsonObject): MessageShape | undefined {
  return SHAPES.find((shape) => shape.owns(entry));
}

/** Reads a list whose entries may each be of any shape. */
export function readMessages(entries: readonly JsonObject[]): CapturedMessage[] {
  const shapes = entries.map(shapeOf);
  const joinsReplies = shapes.some((shape) => shape?.splitsReplies);
  const filed = entries.flatMap((entry, at) => shapes[at]?.read(entry) ?? readEntry(entry));
  const messages: CapturedMessage[] = [];
  for (const message of filed.map(toCapturedMessage)) {
    const last = messages.at(-1);
    if (joinsReplies && last?.role === "assistant" && message.role === "assistant")
      extendReply(last, message);
    else messages.push(message);
  }
  return messages;
}
