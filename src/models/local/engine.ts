import type { ModelOutcome, StreamOptions } from "../../agent/model.ts";
import type { ChatRequest } from "../../apis/chat-completions/chat-request.ts";

export interface GenerateOptions extends StreamOptions {
  thinking: boolean;
  /** How much of the prompt has been read, from 0 to 1, if the engine can tell. */
  onPrefill(progress: number): void;
}

/** A model in memory. It serves one request at a time. */
export interface Engine {
  readonly contextLimit: number;
  /** Only a CPU engine has these. */
  readonly threads?: number;
  /** False once it has crashed or lost its device. It then has to be loaded again. */
  isAlive(): Promise<boolean>;
  /** May go on for a moment after the signal aborts: a prefill cannot be interrupted. */
  generate(request: ChatRequest, options: GenerateOptions): Promise<ModelOutcome>;
  unload(): Promise<void>;
}
