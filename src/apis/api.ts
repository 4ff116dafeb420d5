import type { JsonObject } from "../agent/json.ts";
import type { ModelDelta, ModelOutcome, Usage } from "../agent/model.ts";
import type { SentPrompt } from "./sent-prompt.ts";

/** One provider format. Its functions are pure, and take any JSON without throwing. */
export interface Api {
  label: string;
  /** After the base URL. */
  path: string;
  /** Whether a request's body can only be this API's. */
  ownsRequest(body: JsonObject): boolean;
  readRequest(body: JsonObject): SentPrompt;
  /** Whether an event of a stream, or a whole answer, can only be this API's. */
  ownsEvent(event: JsonObject): boolean;
  createEventReader(onDelta: (delta: ModelDelta) => void): EventReader;
}

/** Reads the parsed events of one response, or its whole answer as a single event. */
export interface EventReader {
  read(event: JsonObject): void;
  /** Tells it that `[DONE]` came, or that a body which was no stream has ended. */
  close?(): void;
  /** As the provider spelt it. */
  readonly stopReason?: string;
  /** The first error that the response carried. */
  readonly error?: JsonObject;
  /** `complete`: the reply is whole, though its usage may follow. `over`: nothing more will come. */
  readonly progress: "open" | "complete" | "over";
  usage(): Usage | undefined;
  result(): EventResult;
}

export interface EventResult extends Pick<ModelOutcome, "calls" | "reasoningDetails"> {
  /** Absent for an ordinary end. */
  ending?: "max-tokens" | "content-filter" | "error";
  modelId?: string;
  /** Epoch seconds. */
  createdAt?: number;
}
