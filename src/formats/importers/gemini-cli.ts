import { instantOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { readFigures, withReasoningOutput } from "../../apis/figures.ts";
import { readContent } from "../../apis/gemini/read-request.ts";
import { type Importer, recordsOf } from "../capture/capture.ts";
import { type CapturedMessage, emptyMessage, toCapturedMessage } from "../capture/captured-message.ts";
import type { Thread } from "../capture/thread.ts";
import { Branch, failedWith, omitRecords } from "../capture/transcript.ts";

const COUNTS = {
  inputTokens: ["input"],
  outputTokens: ["output"],
  cacheReadTokens: ["cached"],
  reasoningTokens: ["thoughts"],
};

/** Only the user saw these. */
const NOTICES = new Set<unknown>(["info", "warning"]);

interface Entry {
  record: JsonObject;
  parent?: Entry;
}

/** A session from `~/.gemini/tmp/PROJECT/chats`: one document, or a header and then a record on each line. */
export const geminiCli: Importer<Thread> = {
  format: "gemini-cli",
  label: say`Read from a Gemini CLI session.`,
  read(source, omit) {
    const lines = recordsOf(source).flatMap((line) => [
      line,
      ...objectsIn(objectOf(line.$set ?? line).messages),
    ]);
    if (!lines.some(({ type, projectHash }) => type === "gemini" || projectHash)) return [];
    const { entries, leaf } = entriesOf(lines);
    const root = new Branch();
    const branches = new Map<Entry | undefined, Branch>();
    const unused: JsonObject[] = [];
    for (const entry of entries) {
      const branch = (branches.get(entry.parent) ?? root).fork();
      const { type } = entry.record;
      branches.set(entry, branch);
      if (type === "gemini") branch.add(replyOf(entry.record));
      else if (type === "user") branch.add(userSideOf(entry.record, entry.parent?.record));
      else if (type === "error")
        branch.add([{ ...emptyMessage("assistant"), outcome: failedWith(entry.record.content) }]);
      else if (!NOTICES.has(type)) unused.push(entry.record);
    }
    omitRecords(unused, omit);
    const patches = lines.filter(({ $patch }) => $patch).length;
    if (patches > 0)
      omit(say`Later changes to earlier messages, which are shown as first written: ${patches}.`);
    root.thread.title = lines.map((line) => stringOf(objectOf(line.$set ?? line).summary)).findLast(Boolean);
    if (lines.some(({ kind }) => kind === "subagent")) root.thread.role = "sub-agent";
    return [(branches.get(leaf) ?? root).end()];
  },
};

/** A record is written again as its calls proceed, and the last copy holds. Rewinding starts a branch. */
function entriesOf(lines: JsonObject[]): { entries: Entry[]; leaf?: Entry } {
  const entries: Entry[] = [];
  const open = new Map<unknown, Entry>();
  let leaf: Entry | undefined;
  for (const record of lines) {
    const known = record.id === undefined ? undefined : open.get(record.id);
    if (known) known.record = record;
    else if (record.type) {
      entries.push((leaf = { record, parent: leaf }));
      open.set(record.id, leaf);
    }
    for (; leaf && record.$rewindTo && open.has(record.$rewindTo); leaf = leaf.parent)
      open.delete(leaf.record.id);
  }
  return { entries, leaf };
}

const read = (role: string, parts: unknown) => readContent({ role, parts }).map(toCapturedMessage);

function replyOf({ content, toolCalls, thoughts, tokens, model, timestamp }: JsonObject): CapturedMessage[] {
  const calls = objectsIn(toolCalls);
  const thinking = objectsIn(thoughts).map(({ subject, description }) =>
    [stringOf(subject), stringOf(description)].filter(Boolean).join(": "),
  );
  const parts = [
    { thought: true, text: thinking.join("\n\n") },
    ...[content ?? []].flat().filter((part) => calls.length === 0 || !objectOf(part).functionCall),
    ...calls.map((functionCall) => ({ functionCall })),
  ];
  const facts = {
    createdAt: instantOf(timestamp),
    modelId: stringOf(model),
    usage: withReasoningOutput(readFigures(tokens, COUNTS)),
  };
  return [...read("model", parts).map((message) => ({ ...message, ...facts })), ...calls.flatMap(resultOf)];
}

function resultOf({ id, result, status, timestamp }: JsonObject): CapturedMessage[] {
  const pieces = result ? read("user", result) : [];
  const outputs = pieces.flatMap((piece) => [piece, ...piece.results]);
  const merged = {
    callId: stringOf(id),
    texts: outputs.flatMap(({ texts }) => texts),
    images: outputs.flatMap(({ images }) => images),
    isError: status === "error" || pieces.some(({ results }) => results[0]?.isError),
  };
  const skipped = pieces.flatMap((piece) => piece.skipped);
  return result
    ? [{ ...emptyMessage("user"), results: [merged], skipped, createdAt: instantOf(timestamp) }]
    : [];
}

/** `displayContent` is what was typed, where the model got more. Newer versions repeat the reply's results here. */
function userSideOf(
  { content, displayContent, timestamp }: JsonObject,
  before: JsonObject = {},
): CapturedMessage[] {
  const messages = read("user", content);
  const isRepeated = objectsIn(before.toolCalls).some(({ result }) => result);
  if (messages.some(({ results }) => results.length > 0))
    return isRepeated ? messages.filter(({ texts }) => texts.length > 0) : messages;
  const typed = read("user", displayContent).flatMap(({ texts }) => texts);
  return messages.map((message) => {
    const notes = message.texts
      .filter((text) => !typed.includes(text))
      .map((text) => ({ text, isLeading: false }));
    return { ...message, createdAt: instantOf(timestamp), ...(typed.length > 0 && { texts: typed, notes }) };
  });
}
