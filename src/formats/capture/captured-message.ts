import type { Failure } from "../../agent/failure.ts";
import { asText, instantOf, numberAt, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { ImagePart, ReasoningPart, Turn } from "../../agent/message.ts";
import type { FinishReason, Usage } from "../../agent/model.ts";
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

const ROLES = new Map<unknown, CapturedMessage["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["tool", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
]);

export function emptyMessage(role: CapturedMessage["role"]): CapturedMessage {
  return { role, texts: [], images: [], calls: [], results: [], skipped: [] };
}

/** Gives `undefined` for an unknown role. The time, the model and the usage are Cline's additions. */
export function toCapturedMessage(sent: SentMessage): CapturedMessage | undefined {
  const role = ROLES.get(sent.role);
  if (!role) return undefined;
  const { ts, modelInfo, metrics } = sent.fields ?? {};
  const model = objectOf(modelInfo);
  const message = emptyMessage(role);
  if (sent.role === "tool") addResult(message, sent);
  else for (const block of sent.blocks) addBlock(message, block);
  const modelId = stringOf(model.modelId ?? model.id);
  return { ...message, createdAt: instantOf(ts), modelId, usage: usageOf(metrics) };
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
      if (block.image) message.images.push(block.image);
      else message.skipped.push("image_url");
      return;
    case "other": {
      const { type } = objectOf(block.value);
      if (typeof type !== "string") message.texts.push(text);
      else if (!addLibraryPart(message, block.value)) message.skipped.push(type);
    }
  }
}

/** The calls and results of the library's own messages, as `agent.snapshot()` gives them. */
function addLibraryPart({ calls, results }: CapturedMessage, part: unknown): boolean {
  const { type, toolCallId, toolName, input, output, isError } = objectOf(part);
  const id = stringOf(toolCallId);
  if (type === "tool-call") calls.push({ id, name: asText(toolName), argumentsText: asText(input) });
  else if (type === "tool-result")
    results.push({
      callId: id,
      texts: [asText(output)].filter(Boolean),
      images: [],
      isError: isError === true,
    });
  else return false;
  return true;
}

function addResult(message: CapturedMessage, { blocks, callId, isError = false }: SentMessage): void {
  const [first] = blocks;
  const parts = first?.kind === "other" ? objectsIn(first.value) : [];
  if (parts.filter((part) => addLibraryPart(message, part)).length > 0) return;
  const texts = blocks.flatMap(({ kind, text }) => (kind === "image" || !text ? [] : text));
  message.results.push({ callId, texts, images: imagesIn(blocks), isError });
  for (const block of blocks) if (block.kind === "image" && !block.image) addBlock(message, block);
}

/** In the spelling of Cline's SDK or of its extension. */
function usageOf(metrics: unknown): Usage | undefined {
  const inputTokens = numberAt(metrics, ["inputTokens", "tokens.prompt"]);
  const outputTokens = numberAt(metrics, ["outputTokens", "tokens.completion"]);
  if (inputTokens === undefined && outputTokens === undefined) return undefined;
  const cacheReadTokens = numberAt(metrics, ["cacheReadTokens", "tokens.cached"]);
  const cost = numberAt(metrics, ["cost"]);
  return {
    inputTokens: inputTokens ?? 0,
    outputTokens: outputTokens ?? 0,
    ...(cacheReadTokens ? { cacheReadTokens } : {}),
    ...(cost ? { cost } : {}),
  };
}
