import { asText, instantOf, keywordOf, numberAt, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { Usage } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import { readPart } from "../../apis/chat-completions/read-request.ts";
import { readFigures, withCachedInput } from "../../apis/figures.ts";
import {
  imageBlockAt,
  otherBlock,
  type SentBlock,
  type SentMessage,
  sentResult,
  withResults,
} from "../../apis/sent-prompt.ts";
import type { Importer } from "../capture/capture.ts";
import { type Facts, type FiledMessage, toCapturedMessage } from "../capture/captured-message.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, timingOf } from "../capture/transcript.ts";

const COUNTS = {
  inputTokens: ["tokens.input"],
  outputTokens: ["tokens.output"],
  cacheReadTokens: ["tokens.cache.read"],
  cacheWriteTokens: ["tokens.cache.write"],
  reasoningTokens: ["tokens.reasoning"],
  cost: ["cost"],
};

const BOOKKEEPING = new Set<unknown>([
  "step-start",
  "step-finish",
  "snapshot",
  "patch",
  "agent",
  "retry",
  "compaction",
]);
const DEFAULT_TITLE = /^(?:New|Child) session - \d/;

/** What `opencode export` prints, or only its list of messages. */
export const opencode: Importer<Thread> = {
  format: "opencode",
  label: say`Read from an opencode session.`,
  read: (source) =>
    source.literals().flatMap(({ value }) => {
      const { info, messages = value } = objectOf(value);
      const isOwn = objectsIn(messages).some((message) => objectOf(message.info).role && message.parts);
      return isOwn ? [threadOf(objectOf(info), objectsIn(messages))] : [];
    }),
};

function threadOf({ title, parentID }: JsonObject, messages: JsonObject[]): Thread {
  const branch = new Branch();
  for (const message of messages) {
    const [info, parts] = [objectOf(message.info), objectsIn(message.parts)];
    const read = info.role === "assistant" ? readReplies(info, parts) : readUser(info, parts);
    branch.add(read.map(toCapturedMessage));
  }
  if (parentID) branch.thread.role = "sub-agent";
  if (!DEFAULT_TITLE.test(asText(title))) branch.thread.title = stringOf(title);
  return branch.end();
}

function readUser({ role, time }: JsonObject, parts: JsonObject[]): FiledMessage[] {
  const facts = { createdAt: instantOf(objectOf(time).created) };
  const [own, added] = [parts.filter((part) => !part.synthetic), parts.filter((part) => part.synthetic)];
  return [
    ...withResults(keywordOf(role) ?? "", own.flatMap(piecesOf)),
    ...(added.length > 0 ? withResults("system", added.flatMap(piecesOf)) : []),
  ].map((message) => ({ ...message, facts }));
}

/** Older versions keep all the steps of a run in one message. */
function readReplies(info: JsonObject, parts: JsonObject[]): FiledMessage[] {
  const steps: JsonObject[][] = [[]];
  for (const [at, part] of parts.entries()) {
    if (part.type === "step-start" && at > 0) steps.push([]);
    steps.at(-1)?.push(part);
  }
  const { created, completed } = objectOf(info.time);
  return steps.flatMap((step, at) => {
    const finish = step.find(({ type }) => type === "step-finish") ?? (steps.length === 1 ? info : {});
    // The message is completed only once its tools have run.
    const firstRun = step.map(({ state }) => objectOf(objectOf(state).time).start).find(Boolean);
    const facts: Facts = {
      createdAt: instantOf(created),
      modelId: stringOf(info.modelID),
      usage: usageOf(finish),
      outcome: {
        ...(steps.length === 1 && timingOf(instantOf(created), instantOf(firstRun ?? completed))),
        ...(at === steps.length - 1 && outcomeOf(info)),
      },
    };
    return withResults("assistant", step.flatMap(piecesOf)).map((message) =>
      message.role === "tool" ? message : { ...message, facts },
    );
  });
}

function piecesOf(part: JsonObject): (SentBlock | SentMessage)[] {
  const { type, callID, tool, mime } = part;
  if (BOOKKEEPING.has(type)) return [];
  // A text file's content is in a part of its own.
  if (type === "file")
    return mime === "text/plain" || mime === "application/x-directory" ? [] : [fileOf(part)];
  if (type !== "tool") return [readPart(type === "subtask" ? { text: part.prompt } : part)];
  const { status, input, output, error, attachments } = objectOf(part.state);
  const call: SentBlock = { kind: "call", id: stringOf(callID), name: asText(tool), text: asText(input) };
  if (status !== "completed" && status !== "error") return [call];
  const result = sentResult(callID, error ?? output, status === "error");
  const images = objectsIn(attachments).map(({ url }) => imageBlockAt(asText(url)));
  return [call, { ...result, blocks: [...result.blocks, ...images] }];
}

function fileOf(part: JsonObject): SentBlock {
  return asText(part.mime).startsWith("image/") ? imageBlockAt(asText(part.url)) : otherBlock(part);
}

/** Some versions count reasoning apart from the output, which the total shows. */
function usageOf(counted: JsonObject): Usage | undefined {
  const usage = withCachedInput(readFigures(counted, COUNTS));
  const total = numberAt(counted, ["tokens.total"]) ?? 0;
  return usage && { ...usage, outputTokens: Math.max(usage.outputTokens, total - usage.inputTokens) };
}

function outcomeOf({ error, finish }: JsonObject): Facts["outcome"] {
  const { name, data } = objectOf(error);
  if (name === "MessageAbortedError") return { finishReason: "aborted" };
  if (finish === "length") return { finishReason: "max-tokens" };
  return error ? failedWith(objectOf(data).message ?? error) : {};
}
