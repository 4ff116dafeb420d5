import type { Failure } from "../../agent/failure.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { StreamOptions } from "../../agent/model.ts";
import type { Sampling } from "../../agent/settings.ts";
import type { LocalChoice } from "./local-choice.ts";

/** Both engines take the Chat Completions spelling. A reply can only be read as a stream. */
export function withSampling(fields: JsonObject, sampling: Sampling): JsonObject {
  const { temperature, topP, maxTokens, seed, extraBody } = sampling;
  const body = {
    ...fields,
    temperature,
    top_p: topP,
    max_tokens: maxTokens,
    seed,
    ...extraBody,
    stream: true,
  };
  // A null in the extra JSON takes a field out.
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value != null));
}

/** Records a call to an engine. Its chunks become JSON Lines. */
export function recordEngineCall(choice: LocalChoice, body: JsonObject, options: StreamOptions) {
  const url = `${choice.kind}:${encodeURIComponent(choice.modelId)}`;
  const log = options.record?.({ url, headers: {}, body: JSON.stringify(body) });
  return {
    receive: (chunk: unknown) => log?.receive(`${JSON.stringify(chunk)}\n`),
    fail: (failure: Failure) => log?.end(failure),
  };
}
