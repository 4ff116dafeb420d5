import { asText, instantOf, keywordOf, numberOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { readMessage } from "../../apis/chat-completions/read-request.ts";
import { readFigures, withCachedInput } from "../../apis/figures.ts";
import { readBlock } from "../../apis/messages/read-request.ts";
import { messageText, type SentBlock } from "../../apis/sent-prompt.ts";
import { type Importer, recordsOf } from "../capture/capture.ts";
import { type CapturedMessage, type Facts, toCapturedMessage } from "../capture/captured-message.ts";
import { readCapturedRequest } from "../capture/read-request.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, omitRecords, timingOf } from "../capture/transcript.ts";

const COUNTS = {
  inputTokens: ["input"],
  outputTokens: ["output"],
  cacheReadTokens: ["cacheRead"],
  cacheWriteTokens: ["cacheWrite"],
  reasoningTokens: ["reasoning"],
  cost: ["cost.total"],
};

/** Messages that pi or an extension wrote. */
const NOTE_ROLES = new Set<unknown>([
  "custom",
  "hookMessage",
  "bashExecution",
  "branchSummary",
  "compactionSummary",
]);

/** They hold what a `message_end` has too. */
const REPEATING_EVENTS = new Set<unknown>([
  "message_start",
  "message_update",
  "tool_execution_end",
  "turn_end",
]);

/** A session from `~/.pi/agent/sessions`, or what `pi --mode json` prints. Entries with ids form a tree. */
export const pi: Importer<Thread> = {
  format: "pi",
  label: say`Read from a pi session.`,
  read(source, omit) {
    const entries = recordsOf(source)
      .filter(({ type }) => !REPEATING_EVENTS.has(type))
      .map((entry) => (entry.type === "message_end" ? { ...entry, type: "message" } : entry));
    if (!entries.some(({ type, message }) => type === "message" && objectOf(message).role)) return [];
    let branch = new Branch();
    const byId = new Map<unknown, Branch>([[null, branch]]);
    const prompt: Prompt = { sections: new Map(), tools: new Map() };
    const unused: JsonObject[] = [];
    for (const entry of entries) {
      const { type, id, parentId, timestamp } = entry;
      const message = objectOf(entry.message);
      branch = (byId.get(parentId) ?? branch).fork();
      if (id) byId.set(id, branch);
      if (message.role === "system") changePrompt(prompt, message, branch);
      else if (type === "message") branch.add([messageOf(message, instantOf(timestamp))]);
      else if (type === "custom_message") branch.add([messageOf({ role: "custom", content: entry.content })]);
      else if (type === "compaction" || type === "branch_summary") branch.note(entry.summary);
      else if (type === "session_info") branch.thread.title = stringOf(entry.name);
      else unused.push({ content: entry.replacement, ...entry });
    }
    omitRecords(unused, omit);
    return [branch.end()];
  },
};

interface Prompt {
  sections: Map<string, unknown>;
  tools: Map<unknown, JsonObject>;
}

/** A system message holds the changes to the prompt and the tools. */
function changePrompt({ sections, tools }: Prompt, message: JsonObject, branch: Branch): void {
  const text = messageText(readMessage(message));
  if (sections.has("")) branch.note(text);
  else sections.set("", text);
  for (const [name, section] of Object.entries(objectOf(message.sections))) sections.set(name, section);
  for (const { name } of objectsIn(message.toolsRemoved)) tools.delete(name);
  for (const tool of objectsIn(message.toolsAdded)) tools.set(tool.name, tool);
  const system = [...sections.values()].filter(stringOf).join("\n\n");
  branch.setUp(readCapturedRequest({ system, tools: [...tools.values()], messages: [] }).setup);
}

function messageOf(message: JsonObject, writtenAt?: number): CapturedMessage {
  const { role, toolCallId, isError, command, output, summary, attachments } = message;
  const content = message.content ?? summary ?? (command ? `$ ${asText(command)}\n${asText(output)}` : "");
  const { blocks } = readMessage({ content }, readPiBlock);
  const createdAt = instantOf(message.timestamp) ?? writtenAt;
  return toCapturedMessage({
    role: role === "toolResult" ? "tool" : NOTE_ROLES.has(role) ? "system" : (keywordOf(role) ?? ""),
    blocks,
    fields: { attachments },
    callId: stringOf(toolCallId),
    isError: isError === true,
    facts: { createdAt, ...(role === "assistant" && factsOf(message, createdAt, writtenAt)) },
  });
}

function readPiBlock(block: JsonObject): SentBlock {
  return readBlock(
    block.type === "toolCall" ? { ...block, type: "tool_use", input: block.arguments } : block,
  );
}

function factsOf(
  { model, usage, stopReason, errorMessage, durationMs }: JsonObject,
  startedAt?: number,
  writtenAt?: number,
): Facts {
  const duration = numberOf(durationMs);
  return {
    modelId: stringOf(model),
    usage: withCachedInput(readFigures(usage, COUNTS)),
    outcome: {
      ...timingOf(startedAt, startedAt && duration ? instantOf(startedAt + duration) : writtenAt),
      ...(stopReason === "error" && failedWith(errorMessage)),
      ...(stopReason === "aborted" && { finishReason: "aborted" }),
      ...(stopReason === "length" && { finishReason: "max-tokens" }),
    },
  };
}
