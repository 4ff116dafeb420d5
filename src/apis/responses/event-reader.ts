import type { Notice } from "../../agent/failure.ts";
import { asText, numberOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isTooDeep, type JsonObject } from "../../agent/json.ts";
import type { ModelDelta, Usage } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import type { EventReader, EventResult } from "../api.ts";
import { isError } from "../api-error.ts";
import { readFigures } from "../figures.ts";
import { readOutputItem } from "./read-request.ts";

/** One item of the output, as it streams. */
interface Output {
  /** Its latest copy. Only the one that comes when it is done is whole. */
  item: JsonObject;
  done: boolean;
  /** The text or arguments that have been passed on, piece by piece. */
  streamed: string[];
  /** Which part of a reasoning summary the latest delta was in. */
  part?: unknown;
  /** Among the reply's calls. */
  callIndex?: number;
}

/** The type of the item that each kind of delta extends. */
const DELTAS = new Map<unknown, string>([
  ["response.output_text.delta", "message"],
  ["response.refusal.delta", "message"],
  ["response.reasoning_summary_text.delta", "reasoning"],
  ["response.reasoning_text.delta", "reasoning"],
  ["response.function_call_arguments.delta", "function_call"],
]);

const ENDINGS = new Set<unknown>(["completed", "incomplete", "failed", "cancelled"]);

/** `input_tokens` includes what was read from the cache and written to it. */
const COUNTS = {
  inputTokens: ["input_tokens"],
  outputTokens: ["output_tokens"],
  cacheReadTokens: ["input_tokens_details.cached_tokens"],
  cacheWriteTokens: ["input_tokens_details.cache_write_tokens"],
  reasoningTokens: ["output_tokens_details.reasoning_tokens"],
  cost: ["cost"],
};

export class ResponseEventReader implements EventReader {
  stopReason?: string;
  error?: JsonObject;
  progress: EventReader["progress"] = "open";

  readonly #emit: (delta: ModelDelta) => void;
  readonly #tokenLimit: number | undefined;
  readonly #outputs: Output[] = [];
  readonly #unfinished = new Set<Output>();
  /** By position, item id and call id: each server leaves out some of them. */
  readonly #byKey = new Map<unknown, Output>();
  /** The output that each kind of text last came from. */
  readonly #spoken = new Map<string, Output>();
  #calls = 0;
  #response: JsonObject = {};

  constructor(onDelta: (delta: ModelDelta) => void, tokenLimit?: number) {
    this.#emit = onDelta;
    this.#tokenLimit = tokenLimit;
  }

  read(event: JsonObject): void {
    if (this.error || this.progress === "over") return;
    const { type } = event;
    const extended = DELTAS.get(type);
    if (extended) return this.#extend(extended, event);
    if (type === "response.output_item.added" || type === "response.output_item.done")
      return this.#take(objectOf(event.item), event.output_index, type.endsWith("done"));
    if (event.object === "response") return this.#readResponse(event, event.status ?? "completed");
    if (event.response)
      return this.#readResponse(objectOf(event.response), asText(type).replace("response.", ""));
    if (isError(event)) this.error = event;
  }

  usage(): Usage | undefined {
    return readFigures(this.#response.usage, COUNTS);
  }

  result(): EventResult {
    const calls = this.#outputs.flatMap(({ item, done, streamed }) => {
      const block = readOutputItem(item);
      if (block.kind !== "call") return [];
      return {
        id: block.id ?? "",
        name: block.name,
        argumentsText: (done && block.text) || streamed.join("") || "{}",
      };
    });
    const ending = this.#ending();
    // With `store: false`, reasoning can go back only if it carries its own content.
    const canGoBack = ({ item, done }: Output) =>
      item.type !== "reasoning" ||
      (done && Boolean(item.encrypted_content || objectsIn(item.content).length));
    const items = this.#outputs.filter(canGoBack).map(({ item }) => item);
    const hasReasoning = items.some(({ type }) => type === "reasoning");
    const isWhole = items.length === this.#outputs.length;
    return {
      calls,
      ending,
      lacksParts: !ending && this.#outputs.some(({ done, callIndex }) => !done && callIndex !== undefined),
      modelId: stringOf(this.#response.model),
      responseId: stringOf(this.#response.id),
      createdAt: numberOf(this.#response.created_at),
      notices: this.#notices(),
      output: { items, hasReasoning },
      isPlain: !hasReasoning && !(isWhole && items.some(({ phase }) => phase)),
    };
  }

  #ending(): EventResult["ending"] {
    if (this.stopReason === "cancelled" || this.stopReason === "failed") return "error";
    if (this.stopReason === "content_filter") return "content-filter";
    if (this.stopReason && this.stopReason !== "completed") return "max-tokens";
    // llama.cpp calls a reply completed that its limit cut off.
    return this.#tokenLimit && this.usage()?.outputTokens === this.#tokenLimit ? "max-tokens" : undefined;
  }

  #notices(): Notice[] {
    const dropped = objectsIn(this.#response.input_transformations);
    if (!dropped.some((entry) => Object.values(entry).includes("prefix_mismatch"))) return [];
    const message = say`The endpoint withheld earlier reasoning from the model, because what precedes it has changed.`;
    return [{ code: "reasoning-withheld", message }];
  }

  #readResponse(response: JsonObject, status: unknown): void {
    this.#response = response;
    // The Realtime API's name for the last event, which some gateways use.
    const ending = status === "done" ? response.status : status;
    if (!ENDINGS.has(ending)) return;
    // Azure gives the encrypted reasoning only here, and some servers give everything only here.
    const unmatched = [...this.#outputs];
    for (const item of objectsIn(response.output).filter((it) => !isTooDeep(it))) {
      // Gateways change ids and leave items out, so the order within a type is what holds.
      const at = unmatched.findIndex((output) => mayBeSame(output, item));
      this.#finish(unmatched.splice(at, at < 0 ? 0 : 1)[0] ?? this.#open(item), item);
    }
    this.stopReason = stringOf(objectOf(response.incomplete_details).reason) ?? asText(ending);
    if (isError({ error: response.error })) this.error = { error: response.error };
    this.progress = "over";
  }

  #take(item: JsonObject, position: unknown, done: boolean): void {
    if (isTooDeep(item)) return;
    const keys = [stringOf(item.call_id), stringOf(item.id), position];
    const output = (done && this.#find(item, keys)) || this.#open(item);
    for (const key of keys) if (key !== undefined) this.#byKey.set(key, output);
    if (done) this.#finish(output, item);
  }

  #finish(output: Output, item: JsonObject): void {
    // An item that is done is replayed as it came then, unless it still lacked its encrypted content.
    if (!output.done || (item.encrypted_content && !output.item.encrypted_content)) output.item = item;
    if (output.done) return;
    output.done = true;
    this.#unfinished.delete(output);
    const { kind, text } = readOutputItem(item);
    const streamed = output.streamed.join("");
    if (kind !== "other" && text.startsWith(streamed)) this.#pass(output, text.slice(streamed.length));
  }

  /** The unfinished output that one of the keys names, or else the latest that may be this item. */
  #find(item: JsonObject, keys: unknown[]): Output | undefined {
    const fits = (output?: Output) => output !== undefined && !output.done && mayBeSame(output, item);
    return keys.map((key) => this.#byKey.get(key)).find(fits) ?? [...this.#unfinished].findLast(fits);
  }

  #open(item: JsonObject): Output {
    const output: Output = { item, done: false, streamed: [] };
    this.#outputs.push(output);
    this.#unfinished.add(output);
    if (readOutputItem(item).kind === "call") {
      output.callIndex = this.#calls++;
      this.#emit({ type: "tool-call", index: output.callIndex, name: asText(item.name) });
    }
    return output;
  }

  #extend(
    type: string,
    { delta, item_id: id, output_index: position, summary_index: part }: JsonObject,
  ): void {
    const known = this.#byKey.get(position ?? id);
    const output = known?.item.type === type ? known : (this.#find({ type }, [id]) ?? this.#open({ type }));
    if (part !== output.part && output.streamed.length > 0) this.#pass(output, "\n\n");
    output.part = part;
    if (typeof delta === "string") this.#pass(output, delta);
  }

  /** Each item starts a paragraph. */
  #pass(output: Output, text: string): void {
    if (!text) return;
    output.streamed.push(text);
    if (output.callIndex !== undefined)
      return this.#emit({ type: "tool-call", index: output.callIndex, argumentsText: text });
    const type = output.item.type === "reasoning" ? "reasoning" : "text";
    const last = this.#spoken.get(type);
    if (last !== output) this.#spoken.set(type, output);
    this.#emit({ type, text: last && last !== output ? `\n\n${text}` : text });
  }
}

function mayBeSame({ item }: Output, other: JsonObject): boolean {
  return item.type === other.type && (!item.call_id || !other.call_id || item.call_id === other.call_id);
}
