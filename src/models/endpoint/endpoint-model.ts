import { FailureError, toFailure, type Failure } from "../../agent/failure.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { Model, ModelFacts, ModelOutcome, StreamOptions } from "../../agent/model.ts";
import { say } from "../../agent/say.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import {
  applyQuirks,
  describeQuirk,
  quirksFor,
  withQuirk,
  type Quirk,
} from "../../apis/chat-completions/quirks.ts";
import { requestBody, withOptions, type RequestBody } from "../../apis/chat-completions/write-request.ts";
import { addressSpaceOf } from "../../net/address-space.ts";
import { attempt, type Attempt, type Target } from "./attempt.ts";
import { lookUpModel } from "./catalogue.ts";
import { resolveEndpoint, type EndpointConfig } from "./endpoint.ts";
import { pause } from "./retry-wait.ts";

/** What has been found out about one model of one endpoint. Plain data. */
export interface ModelMemory extends ModelFacts {
  quirks: Quirk[];
}

export interface EndpointModelConfig extends EndpointConfig {
  modelId: string;
  /** Defaults for `temperature`, `topP`, `maxTokens` and `seed`. Other keys go into the request body. */
  options?: JsonObject;
  /** The longest time without a byte: two minutes, or five for a server on the user's own network. */
  silenceTimeoutMs?: number;
  /** The waits before the retries, where the endpoint asks for none. */
  backoffMs?: readonly number[];
  /** A caller that keeps the memory also looks up the facts in it. */
  memory?: ModelMemory;
  onLearn?(memory: ModelMemory): void;
}

const BACKOFF_MS = [1000, 2000, 4000];
const LONGEST_WAIT_MS = 60_000;
const PASSING_FAILURES = new Set(["rate-limited", "server-error", "connection-broken"]);
/** No model's context is this small, so until then the limit is not worth a request. */
const LOOK_UP_FROM_TOKENS = 500;
const LOOK_UP_TIMEOUT_MS = 3000;

/** A model behind any OpenAI-compatible endpoint. Throws a `FailureError` if the config cannot work. */
export function createEndpointModel(config: EndpointModelConfig): Model {
  const { modelId, backoffMs = BACKOFF_MS } = config;
  const endpoint = resolveEndpoint(config);
  if (!modelId) {
    throw new FailureError({
      code: "missing-model",
      message: say`No model id was given.`,
      remedy: say`Check the model id, or choose one from the endpoint's list.`,
    });
  }
  const silenceTimeoutMs =
    config.silenceTimeoutMs ?? (addressSpaceOf(endpoint.base) === "public" ? 120_000 : 300_000);
  const target: Target = { endpoint, modelId, silenceTimeoutMs };
  let memory = config.memory ?? { quirks: [] };
  let lookedUp = config.memory !== undefined;

  function learn(news: Partial<ModelMemory>): void {
    memory = { ...memory, ...news };
    config.onLearn?.(memory);
  }

  async function complete(body: RequestBody, options: StreamOptions): Promise<ModelOutcome> {
    let { quirks } = memory;
    const tried = new Set<string>();
    for (let retries = 0; !options.signal.aborted;) {
      const result = await attempt(target, applyQuirks(body, quirks), options);
      const { failure } = result.outcome;
      if (!failure || result.started) {
        // A change is remembered only once it has helped.
        if (tried.size > 0 && result.outcome.finishReason !== "aborted") learn({ quirks });
        return result.outcome;
      }

      const quirk = findQuirk(result, body, quirks, tried);
      const wait = quirk ? undefined : waitBeforeRetry(result, backoffMs[retries]);
      if (quirk) {
        quirks = withQuirk(quirks, quirk);
        const message = say`Retrying with a changed request. ${describeQuirk(quirk)} The endpoint said: ${result.apiError?.explanation ?? ""}`;
        options.onNotice({ code: "request-adjusted", message });
      } else if (wait === undefined) {
        if (failure.contextLimit) learn({ contextLimit: failure.contextLimit });
        return result.outcome;
      } else if (wait > LONGEST_WAIT_MS) {
        return { ...result.outcome, failure: withLongWait(failure, wait) };
      } else {
        const message = say`Retry ${++retries} of ${backoffMs.length} in ${Math.ceil(wait / 1000)} s. ${failure.message}`;
        options.onNotice({ code: "retry", message, until: Date.now() + wait });
        await pause(wait, options.signal);
      }
    }
    return { finishReason: "aborted", calls: [] };
  }

  async function lookUpFacts(signal: AbortSignal): Promise<void> {
    lookedUp = true;
    const listed = await lookUpModel(
      endpoint,
      modelId,
      AbortSignal.any([signal, AbortSignal.timeout(LOOK_UP_TIMEOUT_MS)]),
    );
    if (listed) learn({ contextLimit: memory.contextLimit ?? listed.contextLimit, prices: listed.prices });
  }

  return {
    identity: { id: modelId, source: endpoint.name },
    facts: () => ({ contextLimit: memory.contextLimit, prices: memory.prices }),
    async stream(request, options) {
      try {
        const body = requestBody(
          modelId,
          toChatRequest(request),
          withOptions(config.options ?? {}, options.sampling),
        );
        const outcome = await complete(body, options);
        if (!lookedUp && !outcome.failure && !options.signal.aborted) {
          const tokens = outcome.usage?.inputTokens ?? JSON.stringify(body).length / 4;
          if (tokens >= LOOK_UP_FROM_TOKENS) await lookUpFacts(options.signal);
        }
        return outcome;
      } catch (thrown) {
        return { finishReason: "error", calls: [], failure: toFailure(thrown) };
      }
    },
  };
}

/** A change that the error calls for, that alters the request and that has not been tried. */
function findQuirk({ outcome, apiError }: Attempt, body: RequestBody, quirks: Quirk[], tried: Set<string>) {
  // llama-server reports its template's objections with status 500.
  const objects = outcome.failure?.code === "request-refused" || outcome.failure?.code === "server-error";
  if (!apiError || !objects || (apiError.status ?? 0) > 500) return undefined;
  const sent = applyQuirks(body, quirks);
  const before = JSON.stringify(sent);
  const quirk = quirksFor(apiError.searchText, sent).find(
    (candidate) =>
      !tried.has(JSON.stringify(candidate)) &&
      JSON.stringify(applyQuirks(body, withQuirk(quirks, candidate))) !== before,
  );
  if (quirk) tried.add(JSON.stringify(quirk));
  return quirk;
}

function waitBeforeRetry({ outcome, apiError, requestedWaitMs }: Attempt, backoff: number | undefined) {
  const code = outcome.failure?.code ?? "";
  if (backoff === undefined || !PASSING_FAILURES.has(code)) return undefined;
  if (code === "server-error" && apiError) {
    // An error inside a stream that names no status is only worth repeating if it says so.
    const passing = apiError.status
      ? apiError.status !== 501
      : /overloaded|server_error|unavailable/i.test(apiError.searchText);
    if (!passing) return undefined;
  }
  return requestedWaitMs ?? backoff;
}

function withLongWait(failure: Failure, waitMs: number): Failure {
  const minutes = Math.ceil(waitMs / 60_000);
  return {
    ...failure,
    remedy: say`It asks for a wait of ${minutes} minutes. Retry then, or choose another model.`,
  };
}
