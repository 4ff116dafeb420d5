import type { Failure } from "../../agent/failure.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { ModelOutcome, StreamOptions } from "../../agent/model.ts";
import type { Sampling } from "../../agent/settings.ts";
import type { ChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { withExtraBody } from "../../apis/request-body.ts";
import type { LocalChoice } from "./local-choice.ts";

export interface GenerateOptions extends StreamOptions {
  thinking: boolean;
  /** How much of the prompt has been read, from 0 to 1, if the engine can tell. */
  onPrefill(progress: number): void;
}

export interface GpuLoadOptions {
  signal: AbortSignal;
  /** From 0 to 1. */
  onProgress(progress: number): void;
  /** Called during the load and for as long as the engine lives. */
  onGpuFailure(failure: Failure): void;
}

/** A model in memory. It serves one request at a time. */
export interface Engine {
  readonly contextLimit: number;
  /** Of the CPU, if it runs there. */
  readonly threads?: number;
  /** False once it has crashed or lost its device. It then has to be loaded again. */
  isAlive(): Promise<boolean>;
  /** May go on for a moment after the signal aborts: a prefill cannot be interrupted. */
  generate(request: ChatRequest, options: GenerateOptions): Promise<ModelOutcome>;
  /** Does what it can now to make a request quick that differs from this one in its last message. */
  readAhead(request: ChatRequest, options: GenerateOptions): Promise<ModelOutcome>;
  unload(): Promise<void>;
}

/** Both engines take the Chat Completions spelling. A reply can only be read as a stream. */
export function withSampling(fields: JsonObject, sampling: Sampling): JsonObject {
  const { temperature, topP, maxTokens, seed, extraBody } = sampling;
  const own = { ...fields, temperature, top_p: topP, max_tokens: maxTokens, seed };
  return withExtraBody(own, { ...extraBody, stream: true });
}

/** Records a call to an engine. Its chunks become JSON Lines. */
export function recordEngineCall(choice: LocalChoice, body: JsonObject, options: StreamOptions) {
  const url = `${choice.kind}:${encodeURIComponent(choice.modelId)}`;
  const log = options.record?.({ url, headers: {}, body: JSON.stringify(body) });
  return {
    receive: (chunk: unknown) => log?.receive(`${JSON.stringify(chunk)}\n`),
    fail(failure: Failure): ModelOutcome {
      log?.end(failure);
      return { finishReason: "error", calls: [], failure };
    },
  };
}
