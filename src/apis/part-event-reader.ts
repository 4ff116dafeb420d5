import type { JsonObject } from "../agent/json.ts";
import type { ModelCall, ModelDelta, Usage } from "../agent/model.ts";
import type { EventReader, EventResult } from "./api.ts";
import { isError } from "./api-error.ts";
import type { SentBlock } from "./sent-prompt.ts";

/** What one event adds to a reply. */
export interface PartEvent extends Pick<EventResult, "ending" | "modelId"> {
  blocks: SentBlock[];
  stopReason?: string;
  usage?: Usage;
}

/** Reads the events of an API in which a call never comes in pieces. */
export class PartEventReader implements EventReader {
  stopReason?: string;
  error?: JsonObject;
  progress: EventReader["progress"] = "open";

  readonly #readEvent: (event: JsonObject) => PartEvent;
  readonly #emit: (delta: ModelDelta) => void;
  readonly #calls: ModelCall[] = [];
  #known: Omit<PartEvent, "blocks"> = {};

  constructor(readEvent: (event: JsonObject) => PartEvent, onDelta: (delta: ModelDelta) => void) {
    this.#readEvent = readEvent;
    this.#emit = onDelta;
  }

  read(event: JsonObject): void {
    if (isError(event)) this.error ??= event;
    const { blocks, stopReason, ending, usage, modelId } = this.#readEvent(event);
    for (const block of blocks) this.#add(block);
    const known = this.#known;
    this.#known = {
      ending: ending ?? known.ending,
      usage: usage ?? known.usage,
      modelId: modelId ?? known.modelId,
    };
    this.stopReason = stopReason ?? this.stopReason;
    if (this.stopReason) this.progress = "complete";
  }

  usage(): Usage | undefined {
    return this.#known.usage;
  }

  result(): EventResult {
    return { calls: this.#calls, ending: this.#known.ending, modelId: this.#known.modelId };
  }

  #add(block: SentBlock): void {
    if (block.kind === "call") {
      const call = { name: block.name, argumentsText: block.text };
      this.#emit({ type: "tool-call", index: this.#calls.length, ...call });
      this.#calls.push({ id: block.id ?? "", ...call });
    } else if (block.text && (block.kind === "text" || block.kind === "reasoning"))
      this.#emit({ type: block.kind, text: block.text });
  }
}
