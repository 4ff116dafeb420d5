import { modelView } from "../../../agent/compaction.ts";
import { type Message, partsOf, textOf } from "../../../agent/message.ts";
import { modelText, paragraphs } from "../../../agent/model-text.ts";
import type { CallFormat, Setup } from "../../../agent/settings.ts";
import { estimateTokens } from "../../../agent/tokens.ts";
import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { isFromUser, writtenInput } from "../../../analysis/turn-record.ts";
import type { Suspect } from "./find-causes.ts";

/** What a turn's request was made of. */
export interface Request extends Omit<Setup, "id" | "withheld"> {
  history: readonly Message[];
}

/** `text` is a tool's name, a sentence, a message's text, or the name of the other protocol. */
export type RequestPiece = Suspect & { text: string } & (
    | { kind: "tool"; key: string }
    /** Of the system prompt, or with `server` of that server's instructions. */
    | { kind: "system"; start: number; end: number; server?: string }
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
  return [
    ...tools
      .filter((tool) => tool !== expected)
      .map((tool) => ({
        kind: "tool" as const,
        key: toolKey(tool),
        text: tool.name,
        tokens: estimateTokens(JSON.stringify(tool)),
      })),
    ...sentencesOf(settings.systemPrompt),
    ...Object.entries(serverInstructions).flatMap(([server, text]) => sentencesOf(text, server)),
    ...messagesOf(history),
    { kind: "protocol", format: otherFormat, text: otherFormat.protocol, tokens: 0 },
  ];
}

export function requestWithout(request: Request, pieces: readonly RequestPiece[]): Request {
  const of = <Kind extends RequestPiece["kind"]>(kind: Kind) =>
    pieces.filter((piece): piece is Extract<RequestPiece, { kind: Kind }> => piece.kind === kind);
  const [keys, ids] = [
    new Set(of("tool").map(({ key }) => key)),
    new Set(of("message").flatMap((piece) => piece.ids)),
  ];
  const shorten = (text: string, server?: string) => {
    const cuts = of("system")
      .filter((piece) => piece.server === server)
      .sort((a, b) => a.start - b.start);
    const kept = cuts.map(({ start }, at) => text.slice(cuts[at - 1]?.end ?? 0, start)).join("");
    return cuts.length > 0 ? (kept + text.slice(cuts.at(-1)!.end)).trim() : text;
  };
  const tools = request.tools.filter((tool) => !keys.has(toolKey(tool)));
  const instructions = Object.entries(request.serverInstructions ?? {})
    .map(([server, text]) => [server, shorten(text, server)] as const)
    .filter(([, text]) => text);
  return {
    settings: {
      ...request.settings,
      ...of("protocol")[0]?.format,
      systemPrompt: shorten(request.settings.systemPrompt),
    },
    tools,
    ...(instructions.length > 0 && { serverInstructions: Object.fromEntries(instructions) }),
    history: request.history
      .filter(({ id }) => !ids.has(id))
      .map((message, at, all) => ({ ...message, parentId: all[at - 1]?.id })),
  };
}

function sentencesOf(prompt: string, server?: string): RequestPiece[] {
  let start = 0;
  return prompt.split(SENTENCE_START).flatMap((written) => {
    const text = written.trim();
    // A line break stays, so that what is left of a list or a paragraph keeps its shape.
    const end = start + (/\n\s*$/.test(written.slice(-4)) ? written.trimEnd() : written).length;
    const piece = { kind: "system" as const, text, tokens: estimateTokens(text), start, end, server };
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
    const text = paragraphs(...group.flatMap(textsOf)) || calls.join("\n");
    return {
      kind: "message",
      ids: group.map(({ id }) => id),
      text,
      tokens: estimateTokens(text),
      isLater: at > question,
    };
  });
}

function textsOf(message: Message): string[] {
  return [
    textOf(message),
    ...partsOf(message, "file").map(({ text }) => text),
    ...partsOf(message, "tool-result").map((result) => modelText(result)),
  ];
}
