import { modelView } from "../../../agent/compaction.ts";
import { isFromUser, type Message, partsOf, textOf } from "../../../agent/message.ts";
import { modelText, paragraphs } from "../../../agent/model-text.ts";
import type { CallFormat, Setup } from "../../../agent/settings.ts";
import { estimateTokens } from "../../../agent/tokens.ts";
import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { splitForeignTemplate } from "../../../analysis/passages.ts";
import { writtenInput } from "../../../analysis/turn-record.ts";
import type { Suspect } from "./find-causes.ts";

/** What a turn's request was made of. */
export interface Request extends Omit<Setup, "id" | "withheld"> {
  history: readonly Message[];
}

/** A stretch of a setting's text, or of a server's instructions. */
export interface Span {
  source: "systemPrompt" | "xmlTemplate" | { server: string };
  start: number;
  end: number;
}

/** `text` is a tool's name, a sentence, a message's text, or the name of the other protocol. */
export type RequestPiece = Suspect & { text: string } &
  /** It has a span where another agent's prompt describes it. */
  (
    | { kind: "tool"; key: string; spans: Span[] }
    /** Wherever it stands: while one copy of a sentence stays, taking out another shows nothing. */
    | { kind: "system"; spans: Span[] }
    /** A reply's results leave with it. */
    | { kind: "message"; ids: string[] }
    | { kind: "protocol"; format: CallFormat }
  );

/** `Intl.Segmenter` would not do: it sees no new sentence in one that starts with a tool's name, in lower case. */
const SENTENCE_START =
  /(?=[^\s”’）。！？])(?<=[.!?]["'”’)]*\s+|[。！？][”’）]*\s*|\n\s*)(?<!(?:\b(?:e\.g|i\.e|vs|Dr|Mr|Mrs|Ms)|^ *\d+)\. +)/m;

/** A history as the model saw it, without reasoning: providers bind that to the request that it came from. */
export function replayable(history: readonly Message[], reply: Message | undefined): Message[] {
  return modelView(history, reply?.turn?.compaction).map(({ turn, content, ...message }) => ({
    ...message,
    content: content.filter(({ type }) => type !== "reasoning"),
    ...(turn && { turn: { ...turn, verbatim: undefined, compaction: undefined } }),
  }));
}

/** All that could be taken out of a request: everything but the question and the expected tool. */
export function piecesOf(
  request: Request,
  expected: ToolDefinition,
  otherFormat: CallFormat,
): RequestPiece[] {
  const { tools, settings, serverInstructions = {}, history } = request;
  const template = passagesOfTemplate(request);
  const sentences = [
    ...sentencesOf(settings.systemPrompt, "systemPrompt"),
    ...template.flatMap(({ category, text, span }) =>
      category === "tool"
        ? []
        : sentencesOf(text, span.source, span.start).map((it) => ({
            ...it,
            isApart: category === "protocol",
          })),
    ),
    ...Object.entries(serverInstructions).flatMap(([server, text]) => sentencesOf(text, { server })),
  ];
  const byText = new Map<string, Sentence>();
  for (const sentence of sentences)
    if (byText.has(sentence.text)) byText.get(sentence.text)!.spans.push(...sentence.spans);
    else byText.set(sentence.text, sentence);
  return [
    ...tools
      .filter((tool) => tool !== expected)
      .map((tool) => ({
        kind: "tool" as const,
        key: toolKey(tool),
        text: tool.name,
        tokens: estimateTokens(JSON.stringify(tool)),
        spans: template.filter((passage) => passage.tool === toolKey(tool)).map(({ span }) => span),
      })),
    ...byText.values(),
    ...messagesOf(history),
    { kind: "protocol", format: otherFormat, text: otherFormat.protocol, tokens: 0 },
  ];
}

export function sourceText({ settings, serverInstructions }: Request, source: Span["source"]): string {
  return (typeof source === "string" ? settings[source] : serverInstructions?.[source.server]) ?? "";
}

export function requestWithout(request: Request, pieces: readonly RequestPiece[]): Request {
  const of = <Kind extends RequestPiece["kind"]>(kind: Kind) =>
    pieces.filter((piece): piece is Extract<RequestPiece, { kind: Kind }> => piece.kind === kind);
  const [keys, ids] = [
    new Set(of("tool").map(({ key }) => key)),
    new Set(of("message").flatMap((piece) => piece.ids)),
  ];
  const spans = pieces.flatMap((piece) => ("spans" in piece ? piece.spans : []));
  const nameOf = (source: Span["source"]) =>
    typeof source === "string" ? source : `server ${source.server}`;
  const shorten = (source: Span["source"]) => {
    const text = sourceText(request, source);
    const cuts = spans
      .filter((span) => nameOf(span.source) === nameOf(source))
      .sort((a, b) => a.start - b.start);
    const kept = cuts.map(({ start }, at) => text.slice(cuts[at - 1]?.end ?? 0, start)).join("");
    return cuts.length > 0 ? (kept + text.slice(cuts.at(-1)!.end)).trim() : text;
  };
  const tools = request.tools.filter((tool) => !keys.has(toolKey(tool)));
  const instructions = Object.keys(request.serverInstructions ?? {})
    .map((server) => [server, shorten({ server })] as const)
    .filter(([, text]) => text);
  return {
    settings: {
      ...request.settings,
      ...of("protocol")[0]?.format,
      systemPrompt: shorten("systemPrompt"),
      ...(request.settings.xmlTemplate && { xmlTemplate: shorten("xmlTemplate") }),
    },
    tools,
    ...(instructions.length > 0 && { serverInstructions: Object.fromEntries(instructions) }),
    history: request.history
      .filter(({ id }) => !ids.has(id))
      .map((message, at, all) => ({ ...message, parentId: all[at - 1]?.id })),
  };
}

function passagesOfTemplate(request: Request) {
  const template = sourceText(request, "xmlTemplate");
  let end = 0;
  return splitForeignTemplate({ ...request, id: "" }).map((passage) => {
    const start = template.indexOf(passage.text, end);
    end = start + passage.text.length;
    return { ...passage, span: { source: "xmlTemplate", start, end } satisfies Span };
  });
}

type Sentence = Extract<RequestPiece, { kind: "system" }>;

/** `start` is where the text begins in its source. */
function sentencesOf(prompt: string, source: Span["source"], start = 0): Sentence[] {
  return prompt.split(SENTENCE_START).flatMap((written) => {
    const text = written.trim();
    // A line break stays, so that what is left of a list or a paragraph keeps its shape.
    const end = start + (/\n\s*$/.test(written.slice(-4)) ? written.trimEnd() : written).length;
    const piece = {
      kind: "system" as const,
      text,
      tokens: estimateTokens(text),
      spans: [{ source, start, end }],
    };
    start += written.length;
    return text ? piece : [];
  });
}

function messagesOf(history: readonly Message[]): RequestPiece[] {
  const groups: Message[][] = [];
  for (const message of history) {
    if (message.role === "assistant" || isFromUser(message) || groups.length === 0) groups.push([]);
    groups.at(-1)!.push(message);
  }
  const question = groups.findLastIndex(([first]) => isFromUser(first!));
  return groups.flatMap((group, at): RequestPiece | [] => {
    if (at === question) return [];
    const calls = group
      .flatMap((message) => partsOf(message, "tool-call"))
      .map((call) => `${call.toolName} ${writtenInput(call)}`);
    const text = paragraphs(...group.flatMap(textsOf)) || calls.join("\n") || imagesIn(group);
    return {
      kind: "message",
      ids: group.map(({ id }) => id),
      text,
      tokens: estimateTokens(text),
      isApart: at > question,
    };
  });
}

function imagesIn(messages: Message[]): string {
  return messages
    .flatMap((message) => partsOf(message, "image").map(({ mediaType }) => `[${mediaType}]`))
    .join(" ");
}

function textsOf(message: Message): string[] {
  return [
    textOf(message),
    ...partsOf(message, "file").map(({ text }) => text),
    ...partsOf(message, "tool-result").map((result) => modelText(result)),
  ];
}
