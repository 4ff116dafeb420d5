import { objectOf, objectsIn } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { converse } from "../../apis/converse/index.ts";
import { gemini } from "../../apis/gemini/index.ts";
import type { Capture, Importer, Source } from "../capture/capture.ts";
import { contentFieldsOf } from "../capture/captured-message.ts";
import { type FoundList, isMessage, isResponse, listsIn, responseText } from "../capture/find-lists.ts";
import { readCapturedRequest } from "../capture/read-request.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, omitRecords } from "../capture/transcript.ts";
import { aiSdk } from "../shapes/ai-sdk.ts";
import { geminiContents } from "../shapes/api-entries.ts";
import { shapeOf } from "../shapes/index.ts";
import { langchain } from "../shapes/langchain.ts";
import type { MessageShape } from "../shapes/shape.ts";
import { sharegpt } from "../shapes/sharegpt.ts";

type AnsweredList = Omit<FoundList, "replies"> & { response?: unknown };

const isOf = (shape: MessageShape) => (request: JsonObject) =>
  objectsIn(request.messages).some((entry) => shapeOf(entry) === shape);

/** Requests and lists of messages, under any key; as JSON Lines, also one message on each line. They differ only in name. */
export const messageLists: Importer<Capture | Thread>[] = [
  named(
    "gemini",
    say`Read from Gemini messages.`,
    (it) => gemini.ownsRequest(it) || isOf(geminiContents)(it),
  ),
  named("bedrock", say`Read from Bedrock Converse messages.`, (it) => converse.ownsRequest(it)),
  named("ai-sdk", say`Read from AI SDK messages.`, isOf(aiSdk)),
  named("langchain", say`Read from LangChain messages.`, isOf(langchain)),
  named("sharegpt", say`Read from a ShareGPT data set.`, isOf(sharegpt)),
  named("openai", say`Read from OpenAI messages.`, () => true),
];

function named(
  format: string,
  label: string,
  owns: (request: JsonObject) => boolean,
): Importer<Capture | Thread> {
  return {
    format,
    label,
    read(source, omit) {
      const [first] = listsOf(source, () => {});
      return first && owns(first.request) ? [...listsOf(source, omit)].map((list) => read(list)) : [];
    },
  };
}

function* listsOf(source: Source, omit: (sentence: string) => void): Generator<AnsweredList> {
  const values = source.literals().map(({ value }) => value);
  const messages = values.filter(isMessage);
  if (messages.length > 0) yield { request: { messages }, isRequest: true };
  const others: JsonObject[] = [];
  for (const value of values.filter((it) => !isMessage(it))) {
    let isUsed = false;
    for (const list of listsIn(value)) {
      isUsed = true;
      yield withResponse(list, others);
    }
    if (isUsed) continue;
    if (objectsIn(value).some(isMessage)) yield { request: { messages: value }, isRequest: true };
    else if (isJsonObject(value) && contentFieldsOf(value).length > 0) others.push(value);
  }
  omitRecords(others, omit);
}

/** Adds to `unread` what else stands beside the list as its answer. */
function withResponse({ replies, ...list }: FoundList, unread: JsonObject[]): AnsweredList {
  let response: unknown;
  for (const [type, content] of Object.entries(replies)) {
    // A request's `response` may also be a stream.
    const found =
      type === "response" && list.isRequest
        ? content
        : [content, ...Object.values(objectOf(content))].find(isResponse);
    if (found !== undefined && response === undefined) response = found;
    else unread.push({ type, content });
  }
  return { ...list, response };
}

function read({ request, isRequest, response }: AnsweredList): Capture | Thread {
  if (isRequest || response !== undefined)
    return { request, traffic: response == null ? undefined : { response: responseText(response) } };
  const { setup, history, unreadable } = readCapturedRequest(request);
  const branch = new Branch();
  branch.setUp(setup);
  branch.thread.gaps.unreadableEntries = unreadable;
  return branch.add(history).end();
}
