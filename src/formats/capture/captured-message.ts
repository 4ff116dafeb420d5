import type { Failure } from "../../agent/failure.ts";
import { instantOf, keywordOf, objectOf, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ImagePart, ReasoningPart, Turn } from "../../agent/message.ts";
import type { FinishReason, Usage } from "../../agent/model.ts";
import { readFigures } from "../../apis/figures.ts";
import { imagesIn, type SentBlock, type SentMessage } from "../../apis/sent-prompt.ts";

export interface CapturedCall {
  id?: string;
  name: string;
  argumentsText: string;
}

export interface CapturedResult {
  callId?: string;
  texts: string[];
  images: ImagePart[];
  isError: boolean;
}

/** Text that the agent's harness added to the user's side. */
export interface CapturedNote {
  text: string;
  /** It stands before the user's words. */
  isLeading: boolean;
}

/** Another agent's message, freed of its vendor's shape but with its protocol markup still in it. */
export interface CapturedMessage {
  role: "system" | "user" | "assistant";
  texts: string[];
  notes?: CapturedNote[];
  reasoning?: ReasoningPart;
  images: ImagePart[];
  calls: CapturedCall[];
  results: CapturedResult[];
  /** The types of the parts that a conversation has no place for. */
  skipped: string[];
  createdAt?: number;
  modelId?: string;
  usage?: Usage;
  /** What a transcript says about a reply whose exchange it does not have. */
  outcome?: { finishReason?: FinishReason; failure?: Failure; timing?: Turn["timing"] };
}

/** What a file says about a message besides its content. */
export type Facts = Pick<CapturedMessage, "createdAt" | "modelId" | "usage" | "outcome">;

export type FiledMessage = SentMessage & { facts?: Facts };

const ROLES = new Map<unknown, CapturedMessage["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["tool", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
]);

const NO_ROLE = "role: none";

/** The names under which other programs keep content beside, or in place of, a message's `content`. */
const CONTENT_FIELD =
  /^(?:contents?|parts|text|value|body|message|instructions|thinking|thoughts?|audio|(?:image|file|document|output|result)s?|\w*attachments|(?:tool|function)_?(?:call|use|result|response|output|invocation)s?)$/i;

/** In the spelling of Cline's SDK or of its extension. */
const CLINE_COUNTS = {
  inputTokens: ["inputTokens", "tokens.prompt"],
  outputTokens: ["outputTokens", "tokens.completion"],
  cacheReadTokens: ["cacheReadTokens", "tokens.cached"],
  cacheWriteTokens: ["cacheWriteTokens"],
  cost: ["cost"],
};

export function emptyMessage(role: CapturedMessage["role"]): CapturedMessage {
  return { role, texts: [], images: [], calls: [], results: [], skipped: [] };
}

export function isNoMessage({ skipped }: CapturedMessage): boolean {
  return skipped[0] === NO_ROLE;
}

export function isKnownRole(role: unknown): boolean {
  return ROLES.has(keywordOf(role));
}

/** The fields of a record that seem to hold something which was said or done. */
export function contentFieldsOf(record: JsonObject): string[] {
  return Object.keys(record).filter((name) => CONTENT_FIELD.test(name) && holdsSomething(record[name]));
}

export function holdsSomething(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length > 0 : stringOf(value) !== undefined;
}

/** A message with an unknown role comes out empty, with that role as what was skipped. */
export function toCapturedMessage(sent: FiledMessage): CapturedMessage {
  const role = ROLES.get(sent.role);
  if (!role) return { ...emptyMessage("user"), skipped: [sent.role ? `role: ${sent.role}` : NO_ROLE] };
  const { fields = {}, facts = clineFacts(fields) } = sent;
  const message = { ...emptyMessage(role), ...facts, skipped: contentFieldsOf(fields) };
  if (sent.role === "tool") addResult(message, sent);
  else for (const block of sent.blocks) addBlock(message, block);
  if (!message.reasoning && holdsSomething(fields.reasoning_details))
    message.skipped.push("reasoning_details");
  // Only a reply has a place for these.
  if (role !== "assistant") for (const _ of message.calls.splice(0)) message.skipped.push("tool_calls");
  return message;
}

/** Adds a piece of a reply to the pieces before it. */
export function extendReply(reply: CapturedMessage, piece: CapturedMessage): void {
  for (const text of piece.texts) reply.texts.push(text);
  for (const call of piece.calls) reply.calls.push(call);
  for (const type of piece.skipped) reply.skipped.push(type);
  if (reply.reasoning && piece.reasoning) reply.reasoning.text += `\n\n${piece.reasoning.text}`;
  reply.reasoning ??= piece.reasoning;
  reply.modelId ??= piece.modelId;
  reply.usage = piece.usage ?? reply.usage;
  reply.outcome = piece.outcome ?? reply.outcome;
}

function addBlock(message: CapturedMessage, block: SentBlock): void {
  const { text } = block;
  switch (block.kind) {
    case "text":
      if (text) message.texts.push(text);
      return;
    case "reasoning":
      if (text)
        (message.reasoning ??= {
          type: "reasoning",
          text: "",
          ...(block.field && { field: block.field }),
        }).text += text;
      return;
    case "call":
      return void message.calls.push({ id: block.id, name: block.name, argumentsText: text });
    case "image":
      if (block.image && message.role !== "assistant") message.images.push(block.image);
      else message.skipped.push(block.image ? "image" : "image_url");
      return;
    case "other": {
      const part = objectOf(block.value);
      message.skipped.push(stringOf(part.type) ?? (Object.keys(part).join(" ") || "?"));
    }
  }
}

function addResult(message: CapturedMessage, { blocks, fields = {}, ...result }: SentMessage): void {
  // The second of each is how tau-bench and Pydantic AI write it.
  const callId = result.callId ?? stringOf(fields.id);
  const isError = result.isError ?? fields.error === true;
  const texts = blocks.flatMap(({ kind, text }) => (kind === "image" || !text ? [] : text));
  message.results.push({ callId, texts, images: imagesIn(blocks), isError });
  for (const block of blocks) if (block.kind === "image" && !block.image) addBlock(message, block);
}

function clineFacts({ ts, modelInfo, metrics }: JsonObject): Facts {
  const model = objectOf(modelInfo);
  const usage = metrics ? readFigures(metrics, CLINE_COUNTS) : undefined;
  return { createdAt: instantOf(ts), modelId: stringOf(model.modelId ?? model.id), usage };
}
