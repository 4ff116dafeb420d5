import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isTooDeep, type JsonObject, parseJson } from "../../agent/json.ts";
import type { ModelDelta, Usage } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import type { EventReader, EventResult } from "../api.ts";
import { isError } from "../api-error.ts";
import { readFigures, withCachedInput } from "../figures.ts";

interface Block {
  content: JsonObject;
  /** The JSON of a call's input, as far as it has streamed. */
  input: string;
  /** What has streamed of each of the content's texts. */
  pieces: Record<"text" | "thinking" | "signature", string[]>;
  citations?: unknown[];
  /** Among the reply's calls. */
  callIndex?: number;
}

const ENDINGS = new Map<unknown, EventResult["ending"]>([
  ["max_tokens", "max-tokens"],
  ["model_context_window_exceeded", "max-tokens"],
  ["pause_turn", "paused"],
  ["refusal", "content-filter"],
  ["schema_enforcement_failed", "error"],
]);

const COUNTS = {
  inputTokens: ["input_tokens"],
  outputTokens: ["output_tokens"],
  cacheReadTokens: ["cache_read_input_tokens"],
  cacheWriteTokens: ["cache_creation_input_tokens"],
  reasoningTokens: ["output_tokens_details.thinking_tokens"],
  cost: ["cost"],
};

export function readMessagesUsage(reported: unknown): Usage | undefined {
  return withCachedInput(readFigures(reported, COUNTS));
}

export class MessageEventReader implements EventReader {
  stopReason?: string;
  error?: JsonObject;
  progress: EventReader["progress"] = "open";

  readonly #emit: (delta: ModelDelta) => void;
  readonly #blocks: Block[] = [];
  readonly #byIndex = new Map<unknown, Block>();
  readonly #usage: JsonObject = {};
  /** The block that each kind of text last came from. */
  readonly #spoken = new Map<string, Block>();
  #calls = 0;
  #modelId?: string;
  #responseId?: string;
  #refusal?: string;

  constructor(onDelta: (delta: ModelDelta) => void) {
    this.#emit = onDelta;
  }

  read(event: JsonObject): void {
    if (this.error || this.progress === "over") return;
    switch (event.type) {
      case "content_block_delta":
        return this.#extend(event.index, objectOf(event.delta));
      case "content_block_start":
        return void this.#open(event.index, objectOf(event.content_block));
      case "message_start":
        return this.#readMessage(objectOf(event.message));
      case "message_delta":
        return this.#readMessage({ ...objectOf(event.delta), usage: event.usage });
      case "message":
      case "message_stop":
        this.#readMessage(event);
        this.progress = "over";
        return;
      default:
        if (isError(event)) this.error = event;
    }
  }

  usage(): Usage | undefined {
    return readMessagesUsage(this.#usage);
  }

  result(): EventResult {
    const calls = this.#blocks
      .filter(({ callIndex }) => callIndex !== undefined)
      .map(({ content, input }) => ({
        id: asText(content.id),
        name: asText(content.name),
        argumentsText: input.trim() ? input : asText(content.input) || "{}",
      }));
    // Thinking without a signature cannot go back.
    const items = this.#blocks.map(itemOf).filter(({ type, signature }) => type !== "thinking" || signature);
    const hasReasoning = items.some(({ type }) => type === "thinking" || type === "redacted_thinking");
    return {
      calls,
      ending: ENDINGS.get(this.stopReason),
      modelId: this.#modelId,
      responseId: this.#responseId,
      notices: this.#refusal
        ? [{ code: "content-filter", message: say`The provider declined to go on: ${this.#refusal}` }]
        : [],
      output: { items, hasReasoning },
      isPlain: items.every(({ type }) => type === "text" || type === "tool_use"),
    };
  }

  #readMessage({ id, content, model, stop_reason, stop_details, usage }: JsonObject): void {
    for (const [index, block] of objectsIn(content).entries()) this.#open(index, block);
    this.#modelId ??= stringOf(model);
    this.#responseId ??= stringOf(id);
    this.stopReason = stringOf(stop_reason) ?? this.stopReason;
    this.#refusal ??= stringOf(objectOf(stop_details).explanation);
    // The counts are running totals, and an event may leave some out or null.
    for (const [name, count] of Object.entries(objectOf(usage))) if (count != null) this.#usage[name] = count;
  }

  #open(index: unknown, content: JsonObject): Block {
    const block: Block = {
      content: isTooDeep(content) ? { ...content, input: "?" } : { ...content },
      input: "",
      pieces: { text: [], thinking: [], signature: [] },
    };
    this.#blocks.push(block);
    this.#byIndex.set(index, block);
    if (content.type === "text") this.#speak("text", block, stringOf(content.text));
    if (content.type === "thinking") this.#speak("reasoning", block, stringOf(content.thinking));
    if (content.type !== "tool_use") return block;
    const argumentsText = asText(block.content.input).replace(/^\{\}$/, "");
    block.callIndex = this.#calls++;
    this.#emit({ type: "tool-call", index: block.callIndex, name: asText(content.name), argumentsText });
    return block;
  }

  #extend(index: unknown, { text, thinking, signature, citation, partial_json: json }: JsonObject): void {
    const block = this.#byIndex.get(index) ?? this.#open(index, { type: thinking ? "thinking" : "text" });
    if (typeof text === "string") {
      block.pieces.text.push(text);
      this.#speak("text", block, text);
    } else if (typeof thinking === "string") {
      block.pieces.thinking.push(thinking);
      this.#speak("reasoning", block, thinking);
    } else if (typeof signature === "string") block.pieces.signature.push(signature);
    else if (citation && !isTooDeep(citation)) (block.citations ??= []).push(citation);
    else if (typeof json === "string" && json !== "") {
      block.input += json;
      if (block.callIndex !== undefined)
        this.#emit({ type: "tool-call", index: block.callIndex, argumentsText: json });
    }
  }

  /** Citations split a sentence into neighbouring text blocks. Any other new block starts a paragraph. */
  #speak(type: "text" | "reasoning", block: Block, text: string | undefined): void {
    if (!text) return;
    const last = this.#spoken.get(type);
    const goesOn = !last || last === block || (type === "text" && last === this.#blocks.at(-2));
    if (last !== block) this.#spoken.set(type, block);
    this.#emit({ type, text: goesOn ? text : `\n\n${text}` });
  }
}

function itemOf({ content, input, pieces, citations }: Block): JsonObject {
  const item = { ...content };
  for (const [field, streamed] of Object.entries(pieces))
    if (streamed.length > 0) item[field] = asText(content[field]) + streamed.join("");
  return { ...item, ...(input && { input: readInput(input) }), ...(citations && { citations }) };
}

function readInput(json: string): JsonObject {
  const input = parseJson(json);
  return isTooDeep(input) ? {} : objectOf(input);
}
