import type { Failure, Notice } from "./failure.ts";
import { newId } from "./id.ts";
import type { JsonObject } from "./json.ts";
import type { FinishReason, ModelIdentity, Usage } from "./model.ts";
import type { Reasoning, RequestImage, VerbatimReply } from "./model-request.ts";
import type { CallFormat, Mode } from "./settings.ts";
import type { Attachment } from "./tool.ts";

export interface TextPart {
  type: "text";
  text: string;
}

export interface ReasoningPart extends Reasoning {
  type: "reasoning";
}

export interface ImagePart extends RequestImage {
  type: "image";
  name?: string;
}

/** A text file or an MCP resource that the user attached. */
export interface FilePart {
  type: "file";
  name: string;
  text: string;
}

/** Something the loop tells the model. Each protocol words it for itself. */
export type NotePart = { type: "note" } & (
  | { kind: "completion-required"; /** Empty when any completion will do. */ toolNames: string[] }
  | { kind: "resumed"; idleMs: number }
  | { kind: "context"; /** Added by a hook or a completion guard. */ text: string }
);

export type MistakeKind =
  | "unknown-tool"
  | "unreadable-arguments"
  | "missing-parameter"
  | "unknown-parameter"
  | "wrong-type"
  | "invalid-value"
  | "cut-off"
  | "other-dialect";

/** Why a call cannot run. `message` is written for the model and names the tool or parameter. */
export interface Mistake {
  kind: MistakeKind;
  message: string;
  parameter?: string;
}

/** A liberty taken to make a call runnable. Strict mode takes none. */
export interface Repair {
  kind: "json-syntax" | "coerced-value" | "other-dialect" | "direct-mcp-tag" | "fenced-call" | "unclosed-tag";
  message: string;
  /** The one that the call was written in, when another was asked for. */
  dialect?: string;
}

export interface ToolCallPart {
  type: "tool-call";
  toolCallId: string;
  /** The tool's own name, never a provider-safe alias. */
  toolName: string;
  input: unknown;
  server?: string;
  /** The arguments as the model wrote them. */
  rawInput?: string;
  repairs?: Repair[];
  mistake?: Mistake;
  /** Gemini's `extra_content`: opaque, and returned only to the model that made it. */
  extra?: JsonObject;
}

/** How a call ended. Only `ran` means that the tool was executed to its end. */
export type CallOutcome = "ran" | "refused" | "denied" | "skipped" | "cancelled" | "unknown";

export interface ToolResultPart {
  type: "tool-result";
  toolCallId: string;
  toolName: string;
  /** Kept whole. `modelText` gives the model's copy. */
  output: unknown;
  isError: boolean;
  /** Absent means `ran`. */
  outcome?: CallOutcome;
  /** Set when no tool made it: it is a fixed answer, or the user wrote it. */
  source?: "canned" | "edited";
  attachments?: Attachment[];
  /** The number of characters that the model's copy is cut to. */
  cappedAt?: number;
  /** The arguments that ran, when the user or a hook changed the model's. */
  editedInput?: unknown;
  /** The model is shown `editedInput`, as the user wrote it. What a hook adds may be a secret. */
  tellsOfEdit?: boolean;
  timing?: { askedAt?: number; startedAt: number; endedAt: number };
}

export type Part = TextPart | ReasoningPart | ImagePart | FilePart | NotePart | ToolCallPart | ToolResultPart;

/** Readings taken when a message was added. They are stored so that it always renders the same. */
export interface Environment {
  /** ISO 8601, with the local offset. */
  time: string;
  mode: Mode;
  contextTokens?: number;
  contextLimit?: number;
  /** The workspace's paths, present when they differ from the previous listing on the branch. */
  files?: string[];
}

/** From this message on, the model sees a shortened history. See `modelView`. */
export interface Compaction {
  /** Messages between the task and this one are left out. */
  keepFromId?: string;
  /** Tool results before this message are shortened. */
  shortenBeforeId?: string;
  tokensBefore: number;
  tokensAfter: number;
}

/** How an assistant message came about. */
export interface Turn extends CallFormat {
  model: ModelIdentity;
  finishReason: FinishReason;
  runId?: string;
  /** The `Setup` that the request was rendered with. */
  setupId?: string;
  /** The reply's text up to where parsing stopped. Replayed only under the same protocol and dialect. */
  rawText?: string;
  /** Text after a call that was left out, such as a result that the model invented. */
  droppedText?: string;
  /** The text is an `attempt_completion` or a `plan_mode_respond`. */
  closing?: "completion" | "plan";
  verbatim?: VerbatimReply;
  /** A grammar held the reply's calls to the tools on offer. */
  constrained?: boolean;
  /** The user wrote its request, so the history and the setup may not be what the model got. */
  editedRequest?: boolean;
  /** Its setup held for this request only, as when a tool was forced. */
  oneOff?: boolean;
  /** As reported by the model. */
  usage?: Usage;
  /** Our own count, uncorrected. */
  estimate?: { inputTokens: number; outputTokens: number };
  timing?: { startedAt: number; firstTokenAt?: number; endedAt: number };
  contextLimit?: number;
  /** Set on the first turn whose request was compacted this way. */
  compaction?: Compaction;
  notices?: Notice[];
  failure?: Failure;
}

/** New contents by path; `null` deletes. A branch's workspace is the sum of its messages' changes. */
export type FileChanges = Record<string, string | null>;

export interface Message {
  id: string;
  role: "user" | "assistant" | "tool";
  /** A tool message holds exactly one result. */
  content: Part[];
  createdAt: number;
  /** Absent on a root. */
  parentId?: string;
  /** On user and tool messages. */
  environment?: Environment;
  /** On assistant messages. */
  turn?: Turn;
  fileChanges?: FileChanges;
  /** On a reply whose text the user changed. */
  edited?: boolean;
}

export function createMessage(role: Message["role"], content: Part[] | string): Message {
  return {
    id: newId(),
    role,
    content: typeof content === "string" ? [{ type: "text", text: content }] : content,
    createdAt: Date.now(),
  };
}

export function partsOf<Type extends Part["type"]>(
  message: Pick<Message, "content">,
  type: Type,
): Extract<Part, { type: Type }>[] {
  return message.content.filter((part): part is Extract<Part, { type: Type }> => part.type === type);
}

export function textOf(message: Message): string {
  return partsOf(message, "text")
    .map((part) => part.text)
    .join("\n\n");
}

export function isFromUser(message: Message): boolean {
  return message.role === "user" && message.content.some((part) => part.type !== "note");
}
