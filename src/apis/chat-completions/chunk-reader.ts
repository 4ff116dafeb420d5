import { numberOf, stringOf } from "../../agent/fields.ts";
import { isJsonObject, isTooDeep, type JsonObject } from "../../agent/json.ts";
import type { ModelDelta, Usage } from "../../agent/model.ts";
import type { EventReader, EventResult } from "../api.ts";
import { isError } from "../api-error.ts";
import { CallAssembler } from "./call-assembler.ts";
import { readPart } from "./read-request.ts";
import { readUsage, reportsTokens } from "./usage.ts";

const ENDINGS: [RegExp, EventResult["ending"]][] = [
  [/length|max_(output_)?tokens|context_window/, "max-tokens"],
  [/error|malformed|abort|insufficient/, "error"],
  [/filter|safety|sensitive|recitation|prohibited|blocklist/, "content-filter"],
];

/** A reply's message without the completion around it, as scripts print it. */
export function isBareMessage({ role, type }: JsonObject): boolean {
  return role === "assistant" && type === undefined;
}

/** Reads the parsed chunks of one completion. Any field may be missing, null, empty or of another type. */
export class ChunkReader implements EventReader {
  stopReason?: string;
  error?: JsonObject;
  progress: EventReader["progress"] = "open";

  readonly #emit: (delta: ModelDelta) => void;
  readonly #calls: CallAssembler;
  readonly #details: JsonObject[] = [];
  #started = false;
  #choiceIndex?: unknown;
  #modelId?: string;
  #createdAt?: number;
  #usage?: JsonObject;
  #timings?: unknown;

  constructor(onDelta: (delta: ModelDelta) => void) {
    this.#emit = (delta) => {
      this.#started = true;
      onDelta(delta);
    };
    this.#calls = new CallAssembler(this.#emit);
  }

  read(chunk: JsonObject): void {
    // Groq's usage is in `x_groq`.
    this.#takeUsage(chunk.usage ?? (isJsonObject(chunk.x_groq) ? chunk.x_groq.usage : undefined));
    if (chunk.timings) this.#timings = chunk.timings;
    if (this.error || this.progress === "over") return;
    this.#modelId ??= stringOf(chunk.model);
    this.#createdAt ??= numberOf(chunk.created) || undefined;
    if (Array.isArray(chunk.choices)) {
      for (const choice of chunk.choices) if (isJsonObject(choice)) this.#readChoice(choice);
    } else if (isBareMessage(chunk)) this.#readMessage(chunk, true);
    if (isError(chunk)) this.error ??= chunk;
  }

  close(): void {
    this.progress = "over";
  }

  usage(): Usage | undefined {
    return readUsage(this.#usage, this.#timings);
  }

  result(): EventResult {
    return {
      calls: this.#calls.finish(),
      ending: ENDINGS.find(([pattern]) => pattern.test(this.stopReason ?? ""))?.[1],
      modelId: this.#modelId,
      createdAt: this.#createdAt,
      ...(this.#details.length > 0 && { reasoningDetails: this.#details }),
    };
  }

  #takeUsage(usage: unknown): void {
    if (reportsTokens(usage)) this.#usage = usage;
  }

  #readChoice(choice: JsonObject): void {
    this.#takeUsage(choice.usage);
    // With `n` above 1, the reply is the choice that came first.
    if (typeof choice.index === "number" && (this.#choiceIndex ??= choice.index) !== choice.index) return;

    if (isJsonObject(choice.delta)) this.#readMessage(choice.delta, false);
    if (isJsonObject(choice.message) && !this.#started) this.#readMessage(choice.message, true);

    const reason = isText(choice.finish_reason) ? choice.finish_reason.trim().toLowerCase() : "";
    // A later `stop` does not undo a cut-off.
    if (reason && reason !== "null" && !(reason === "stop" && this.stopReason)) this.stopReason = reason;
    if (this.stopReason) this.progress = "complete";
    if (isError({ error: choice.error })) this.error = choice;
  }

  #readMessage(message: JsonObject, complete: boolean): void {
    const { content, reasoning_details: details, tool_calls: calls } = message;
    const field = isText(message.reasoning_content) ? "reasoning_content" : "reasoning";
    const reasoning = message[field];
    if (isText(reasoning)) this.#emit({ type: "reasoning", text: reasoning, field });
    if (Array.isArray(details)) {
      for (const detail of details)
        if (isJsonObject(detail) && !isTooDeep(detail)) this.#addDetail(detail, !isText(reasoning));
    }

    if (isText(content)) this.#emit({ type: "text", text: content });
    else if (content) for (const part of [content].flat()) this.#readPart(part);
    if (isText(message.refusal)) this.#emit({ type: "text", text: message.refusal });

    if (Array.isArray(calls) && calls.length > 0) this.#calls.add(calls, complete);
    else if (isJsonObject(calls)) this.#calls.add([calls], complete);
    else if (isJsonObject(message.function_call)) this.#calls.add([message.function_call], complete);
  }

  /** Mistral sends content as a list of text and thinking parts. */
  #readPart(part: unknown): void {
    const { kind, text } =
      isJsonObject(part) && !isTooDeep(part) ? readPart(part) : { kind: "text" as const, text: part };
    if ((kind === "text" || kind === "reasoning") && isText(text)) this.#emit({ type: kind, text });
  }

  /** OpenRouter streams a detail in pieces that share a type and an index, and wants it back whole. */
  #addDetail(piece: JsonObject, show: boolean): void {
    const key = piece.type === "reasoning.summary" ? "summary" : "text";
    const text = isText(piece[key]) ? piece[key] : "";
    if (show && text) this.#emit({ type: "reasoning", text, field: "reasoning" });

    const last = this.#details.at(-1);
    if (!last || last.type !== piece.type || last.index !== piece.index || isText(piece.data)) {
      this.#details.push({ ...piece });
      return;
    }
    const joined = (isText(last[key]) ? last[key] : "") + text;
    const filled = Object.entries(piece).filter(([, value]) => value != null && value !== "");
    this.#details[this.#details.length - 1] = { ...last, ...Object.fromEntries(filled), [key]: joined };
  }
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
