import { isJsonObject } from "../../agent/json.ts";
import { type Environment, type Message, partsOf, textOf } from "../../agent/message.ts";
import type { RequestMessage } from "../../agent/model-request.ts";
import { modelImages, modelText, paragraphs } from "../../agent/model-text.ts";
import type { EncodedRequest, Prompt } from "../../agent/protocol.ts";
import { type CallWithResult, isMadeBy, pairedHistory } from "../paired-history.ts";
import { attachedFiles, resumptionText } from "../wording.ts";
import { callGrammar } from "./call-grammar.ts";
import { block, renderCall, renderValue } from "./render-call.ts";
import { systemPrompt } from "./system-prompt.ts";
import { CLOSING_TAGS, MCP_TAG, QUESTION_TAG, Vocabulary } from "./vocabulary.ts";

const MAX_LISTED_FILES = 200;

export function encodeXml(history: readonly Message[], prompt: Prompt): EncodedRequest {
  const vocabulary = new Vocabulary(prompt.tools);
  const messages: RequestMessage[] = [{ role: "system", text: systemPrompt(prompt) }];
  let wrapper = "task";
  let hasReplied = false;

  for (const step of pairedHistory(history)) {
    const { role } = step;
    if (role === "filler") messages.push({ role: "user", text: step.text });
    else if (role === "user") {
      const { message } = step;
      const text = textOf(message);
      const body = paragraphs(
        ...notesOf(message, hasReplied),
        text && block(wrapper, text),
        ...attachedFiles(message),
        details([message]),
      );
      messages.push({ role: "user", text: body, images: partsOf(message, "image") });
      if (text) wrapper = "user_message";
    } else {
      const own = isMadeBy(step.message, prompt.model)
        ? { reasoning: [], verbatim: step.message.turn?.verbatim }
        : undefined;
      messages.push({
        role: "assistant",
        text: renderReply(step.message, prompt, vocabulary),
        calls: [],
        own,
      });
      const sources = step.calls.flatMap(({ message }) => message ?? []);
      const results = step.calls.map((answered) => renderResult(answered, vocabulary));
      const text = paragraphs(...results, ...sources.flatMap((it) => notesOf(it, true)), details(sources));
      const resultImages = step.calls.flatMap(({ result }) => modelImages(result));
      if (results.length > 0) messages.push({ role: "user", text, resultImages });
      wrapper = step.message.turn?.closing === "completion" ? "feedback" : "user_message";
      hasReplied = true;
    }
  }
  const grammar = callGrammar(prompt, vocabulary);
  return { request: { messages, tools: [] }, ...(grammar && { grammar }) };
}

/** A model sees its own replies as it wrote them, mistakes included. Others see them without the thinking. */
function renderReply(message: Message, prompt: Prompt, vocabulary: Vocabulary): string {
  const { turn } = message;
  // A reply written by hand is meant to be seen as it is, by any model.
  const asWritten = isMadeBy(message, prompt.model) || turn?.model.source === "by-hand";
  if (turn?.protocol === "xml" && turn.rawText?.trim() && asWritten) return turn.rawText;
  const texts = partsOf(message, "text").map((part) => part.text);
  if (turn?.closing && texts.length > 0) {
    const { name, parameters } = CLOSING_TAGS[turn.closing];
    texts.push(block(name, renderValue(parameters[0], texts.pop())));
  }
  return paragraphs(
    ...texts,
    partsOf(message, "tool-call")
      .map((call) => renderCall(call, vocabulary))
      .join("\n"),
  );
}

function renderResult({ call, result }: CallWithResult, vocabulary: Vocabulary): string {
  const name = call.server === undefined ? vocabulary.tagOf(call.toolName) : MCP_TAG;
  const subject = call.server ?? subjectOf(call.input);
  const wrapper = result.isError ? "error" : name === QUESTION_TAG ? "answer" : undefined;
  const text = modelText(result);
  return `[${name}${subject ? ` for '${subject}'` : ""}] Result:\n${wrapper ? block(wrapper, text) : text}`;
}

/** What tells a call from its neighbours: its path, or else its first short line of text. */
function subjectOf(input: unknown): string | undefined {
  const values = isJsonObject(input) ? [input.path, ...Object.values(input)] : [];
  return values.find((value): value is string => typeof value === "string" && /^.{1,120}$/.test(value));
}

function notesOf(message: Message, hasReplied: boolean): string[] {
  return partsOf(message, "note").map((note) => {
    if (note.kind === "context") return note.text;
    if (note.kind === "resumed") return resumptionText(note.idleMs);
    const rule = `The task ends only when you call ${note.toolNames.join(" or ") || CLOSING_TAGS.completion.name}.`;
    return hasReplied && !textOf(message)
      ? `[ERROR] Your last reply did not use a tool. ${rule}`
      : `[Reminder] ${rule}`;
  });
}

/** One block for a group of messages: the latest readings, and the latest listing if there is one. */
function details(messages: readonly Message[]): string | undefined {
  const readings = messages.flatMap((message): Environment | [] => message.environment ?? []);
  const latest = readings.at(-1);
  if (!latest) return undefined;
  const { time, mode, contextTokens, contextLimit } = latest;
  const files = readings.findLast((reading) => reading.files)?.files;
  const share = contextLimit
    ? ` / ${contextLimit} tokens (${Math.round((100 * (contextTokens ?? 0)) / contextLimit)}%)`
    : " tokens";
  return block(
    "environment_details",
    paragraphs(
      `# Current Time\n${time}`,
      files && `# Workspace Files\n${listFiles(files)}`,
      contextTokens !== undefined && `# Context Window Usage\n${contextTokens}${share}`,
      `# Current Mode\n${mode.toUpperCase()} MODE`,
    ),
  );
}

function listFiles(files: readonly string[]): string {
  const more = files.length > MAX_LISTED_FILES ? [`(and ${files.length - MAX_LISTED_FILES} more)`] : [];
  return [...files.slice(0, MAX_LISTED_FILES), ...more].join("\n") || "(none)";
}
