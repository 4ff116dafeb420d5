import type { Notice } from "./failure.ts";
import type { JsonSchema } from "./json.ts";
import type { Message, ReasoningPart, TextPart, ToolCallPart, Turn } from "./message.ts";
import type { ModelDelta, ModelIdentity, ModelOutcome } from "./model.ts";
import type { ModelRequest } from "./model-request.ts";
import type { Mode, ProtocolName, ToolChoice } from "./settings.ts";
import type { ToolDefinition } from "./tool.ts";

/** Everything besides the history that shapes a request and the reading of its reply. */
export interface Prompt {
  systemPrompt: string;
  /** Only those on offer. */
  tools: readonly ToolDefinition[];
  /** The recipient: reasoning and signatures return only to the model that made them. */
  model: ModelIdentity;
  mode: Mode;
  strict: boolean;
  requireCompletion?: boolean;
  toolChoice?: ToolChoice;
  xmlTemplate?: string;
  /** By server name. */
  serverInstructions?: Record<string, string>;
}

/** The valid calls of a text protocol, for engines that can enforce them. Prose stays free. */
export interface CallGrammar {
  /** Text at which a call begins. Every `begin` starts with one of them. */
  triggers: string[];
  calls: {
    begin: string;
    /** One JSON value, or a tag per parameter in this order. */
    body:
      | { kind: "json"; schema: JsonSchema }
      | { kind: "tags"; parameters: { name: string; schema: JsonSchema; required: boolean }[] };
    end: string;
  }[];
}

export interface EncodedRequest {
  request: ModelRequest;
  grammar?: CallGrammar;
}

/** A piece of a reply, ready to show: it holds no protocol markup. */
export type ReplyDelta =
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  /** A lone `</think>` showed that all text so far was reasoning, any call in it included. */
  | { type: "text-was-reasoning" }
  /** `text` is appended to `parameter`'s value, or without one to the arguments' JSON. */
  | { type: "tool-call"; index: number; toolName: string; server?: string; parameter?: string; text: string };

export interface Reply extends Pick<Turn, "rawText" | "droppedText" | "closing"> {
  /** A call that cannot be read or must not run is here too, with its `mistake`. */
  content: (TextPart | ReasoningPart | ToolCallPart)[];
  notices: Notice[];
}

export interface Decoder {
  push(delta: ModelDelta): void;
  /** True once the rest of the stream would be dropped anyway, so the loop should cut it. */
  readonly satisfied: boolean;
  /** Flushes what was held back. Called once, also after a stop or a failure. */
  end(outcome: ModelOutcome): Reply;
}

/** A pure pair: no I/O, no clock, and the same history always gives the same bytes. */
export interface Protocol {
  readonly name: ProtocolName;
  /** Accepts any history, cut anywhere, and gives a request that a strict provider takes. */
  encode(history: readonly Message[], prompt: Prompt): EncodedRequest;
  createDecoder(prompt: Prompt, onDelta: (delta: ReplyDelta) => void): Decoder;
  /** The text that one tool adds to a request, for counting its cost. */
  describeTool(tool: ToolDefinition): string;
}
