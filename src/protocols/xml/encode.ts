import { shortHash } from "../../agent/id.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import type { RequestMessage } from "../../agent/model-request.ts";
import { modelImages, modelText, paragraphs } from "../../agent/model-text.ts";
import type { EncodedRequest, Prompt } from "../../agent/protocol.ts";
import { definitionOf } from "../../agent/tool.ts";
import { whileUnchanged } from "../../agent/while-unchanged.ts";
import { isSameFormat } from "../catalogue.ts";
import { writeValue } from "../dialects/cline.ts";
import type { WrittenDialect } from "../dialects/dialect.ts";
import { block } from "../dialects/writing.ts";
import { type CallWithResult, isMadeBy, pairedHistory } from "../paired-history.ts";
import { attachedFiles, resumptionText } from "../wording.ts";
import { callGrammar } from "./call-grammar.ts";
import { chosenTool, systemPrompt } from "./system-prompt.ts";
import { CLOSING_TAGS, Vocabulary } from "./vocabulary.ts";

const MAX_LISTED_FILES = 200;

/** The text of each reply's results, which every later request repeats. */
const keptReport = whileUnchanged<string>();

export function encodeXml(
  history: readonly Message[],
  prompt: Prompt,
  dialect: WrittenDialect,
): EncodedRequest {
  const vocabulary = new Vocabulary(prompt.tools);
  const system = systemPrompt(prompt, dialect, vocabulary);
  const messages: RequestMessage[] = system ? [{ role: "system", text: system }] : [];
  const isFramed = dialect.hasFrame && wantsFrame(prompt);
  const detailsOf = (sources: readonly Message[]) => dialect.hasFrame && details(sources, isFramed);
  // Without the schemas, which no result shows and which may contain themselves.
  const namings = prompt.tools.map((tool) => ({ ...definitionOf(tool), inputSchema: undefined }));
  const wording = dialect.name + shortHash(JSON.stringify(namings));
  let wrapper = "task";
  let hasReplied = false;

  function reportOf(reply: Message, calls: readonly CallWithResult[]): RequestMessage {
    const results = calls.map(({ call, result }) => ({
      call: { toolName: call.toolName, server: call.server, input: call.input },
      text: modelText(result),
      isError: result.isError,
    }));
    const sources = calls.map(({ message }) => message).filter((message) => message !== undefined);
    const rest = paragraphs(...sources.map((it) => paragraphs(...notesOf(it, true))), detailsOf(sources));
    const text = keptReport(reply, [wording, results, rest], () =>
      paragraphs(results.map((result) => dialect.writeResult(result, vocabulary)).join("\n"), rest),
    );
    return { role: "user", text, resultImages: modelImages(...calls.map(({ result }) => result)) };
  }

  for (const step of pairedHistory(history)) {
    const { role } = step;
    if (role === "filler") messages.push({ role: "user", text: step.text });
    else if (role === "user") {
      const { message } = step;
      const text = textOf(message);
      const body = paragraphs(
        ...notesOf(message, hasReplied),
        text && isFramed ? block(wrapper, text) : text,
        ...attachedFiles(message),
        detailsOf([message]),
      );
      messages.push({ role: "user", text: body, images: partsOf(message, "image") });
      if (text) wrapper = "user_message";
    } else {
      const own = isMadeBy(step.message, prompt.model)
        ? { reasoning: [], verbatim: step.message.turn?.verbatim }
        : undefined;
      messages.push({
        role: "assistant",
        text: writeReply(step.message, prompt, dialect, vocabulary),
        calls: [],
        own,
      });
      if (step.calls.length > 0) messages.push(reportOf(step.message, step.calls));
      wrapper = step.message.turn?.closing === "completion" ? "feedback" : "user_message";
      hasReplied = true;
    }
  }
  const chosen = chosenTool(prompt);
  const grammar = !prompt.strict && callGrammar(chosen ? [chosen] : prompt.tools, dialect, vocabulary);
  return { request: { messages, tools: [] }, ...(grammar && { grammar }) };
}

/**
 * Cline's frame, which is `<task>` and the full environment details, comes with the rest of its protocol
 * or with a template that speaks of it. It costs a small model many right answers.
 */
function wantsFrame({ mode, requireCompletion = false, xmlTemplate = "" }: Prompt): boolean {
  return mode === "plan" || requireCompletion || /environment_details|<task>/.test(xmlTemplate);
}

/** A model sees its own replies as it wrote them, mistakes included. Others see them without the thinking. */
function writeReply(
  message: Message,
  prompt: Prompt,
  dialect: WrittenDialect,
  vocabulary: Vocabulary,
): string {
  const { turn } = message;
  // A reply written by hand is meant to be seen as it is, by any model.
  const asWritten = isMadeBy(message, prompt.model) || turn?.model.source === "by-hand";
  if (turn?.rawText?.trim() && asWritten && isSameFormat(turn, { protocol: "xml", dialect: dialect.name }))
    return turn.rawText;
  const texts = partsOf(message, "text").map((part) => part.text);
  if (turn?.closing && texts.length > 0 && (dialect.hasFrame || prompt.requireCompletion)) {
    const { name, parameters } = CLOSING_TAGS[turn.closing];
    texts.push(block(name, writeValue(parameters[0], texts.pop())));
  }
  const calls = partsOf(message, "tool-call");
  return paragraphs(...texts, calls.length > 0 && dialect.writeCalls(calls, vocabulary));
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

/** One block for a group of messages: the latest listing if there is one, and `inFull` the latest readings. */
function details(messages: readonly Message[], inFull = false): string | undefined {
  const latest = messages.findLast(({ environment }) => environment)?.environment;
  if (!latest) return undefined;
  const { time, mode, contextTokens, contextLimit } = latest;
  const files = messages.findLast(({ environment }) => environment?.files)?.environment?.files;
  const listing = files && `# Workspace Files\n${listFiles(files)}`;
  if (!inFull) return listing && block("environment_details", listing);
  const share = contextLimit
    ? ` / ${contextLimit} tokens (${Math.round((100 * (contextTokens ?? 0)) / contextLimit)}%)`
    : " tokens";
  return block(
    "environment_details",
    paragraphs(
      `# Current Time\n${time}`,
      listing,
      contextTokens !== undefined && `# Context Window Usage\n${contextTokens}${share}`,
      `# Current Mode\n${mode.toUpperCase()} MODE`,
    ),
  );
}

function listFiles(files: readonly string[]): string {
  const more = files.length > MAX_LISTED_FILES ? [`(and ${files.length - MAX_LISTED_FILES} more)`] : [];
  return [...files.slice(0, MAX_LISTED_FILES), ...more].join("\n") || "(none)";
}
