import { toFailure } from "../../agent/failure.ts";
import type { JsonObject } from "../../agent/json.ts";
import type { CallGrammar, Model, ModelFacts } from "../../agent/model.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import { REASONING_EFFORTS, type Sampling } from "../../agent/settings.ts";
import { estimateRequestTokens } from "../../agent/tokens.ts";
import { describeQuirk, type RequestWriter, writeAdjusted } from "../../apis/adjust.ts";
import type { ModelTraits, WriteContext } from "../../apis/api.ts";
import { type ApiName, apiNamed, APIS } from "../../apis/index.ts";
import type { Quirk } from "../../apis/quirk.ts";
import { addressSpaceOf } from "../../net/address-space.ts";
import { type Approach, describeApiChange } from "./adjuster.ts";
import { factsOf, lookUpModel } from "./catalogue.ts";
import { complete } from "./complete.ts";
import { requireModelId, resolveEndpoint, type EndpointConfig } from "./endpoint.ts";

/** What has been found out about one model behind one API of one endpoint. Plain data. */
export interface ModelMemory extends ModelFacts, ModelTraits {
  /** Set when the endpoint has sent us on to another API. The quirks are then that API's. */
  api?: ApiName;
  quirks: Quirk[];
}

export interface EndpointModelConfig extends EndpointConfig {
  modelId: string;
  /** `chat-completions` unless set. */
  api?: string;
  /** Defaults for `temperature`, `topP`, `maxTokens`, `seed` and `reasoningEffort`. Other keys go into the request body. */
  options?: JsonObject;
  /** The longest time without a byte: two minutes, five for a server on the user's own network, ten without a stream. */
  silenceTimeoutMs?: number;
  /** The waits before the retries, where the endpoint asks for none. */
  backoffMs?: readonly number[];
  /** A caller that keeps the memory also looks up the facts in it. */
  memory?: ModelMemory;
  /** For another agent's requests, and those that the user wrote. */
  writer?: RequestWriter;
  onLearn?(memory: ModelMemory): void;
}

const BACKOFF_MS = [1000, 2000, 4000];
/** No model's context is this small, so until then the limit is not worth a request. */
const LOOK_UP_FROM_TOKENS = 500;
const LOOK_UP_TIMEOUT_MS = 3000;
/** An answer that is not streamed is silent until all of it has been written. */
const WHOLE_ANSWER_MS = 600_000;

/** A model behind any endpoint. Throws a `FailureError` if the config cannot work. */
export function createEndpointModel(config: EndpointModelConfig): Model {
  const { modelId, writer, backoffMs = BACKOFF_MS } = config;
  const chosenApi = apiNamed(config.api);
  const endpoint = resolveEndpoint(config, APIS[chosenApi]);
  requireModelId(modelId);
  const streamSilenceMs = addressSpaceOf(endpoint.base) === "public" ? 120_000 : 300_000;
  const targetFor = (api: ApiName, body: JsonObject) => ({
    endpoint: resolveEndpoint(config, {
      ...APIS[api],
      headers: { ...APIS[api].headers, ...writer?.headers },
    }),
    api: APIS[api],
    modelId,
    silenceTimeoutMs: config.silenceTimeoutMs ?? (body.stream ? streamSilenceMs : WHOLE_ANSWER_MS),
  });
  let memory = config.memory ?? { quirks: [], takesGrammar: endpoint.preset?.takesGrammar };
  let lookedUp = config.memory !== undefined;

  function learn(news: Partial<ModelMemory>): void {
    memory = { ...memory, ...news };
    config.onLearn?.(memory);
  }

  async function lookUpFacts(signal: AbortSignal): Promise<void> {
    lookedUp = true;
    const listed = await lookUpModel(
      endpoint,
      modelId,
      AbortSignal.any([signal, AbortSignal.timeout(LOOK_UP_TIMEOUT_MS)]),
    );
    // Whether a grammar is sent does not change in mid-conversation.
    const { contextLimit = listed?.contextLimit, takesGrammar } = memory;
    if (listed) learn({ ...factsOf(listed), contextLimit, takesGrammar });
  }

  return {
    identity: { id: modelId, source: endpoint.name },
    facts: () => ({ contextLimit: memory.contextLimit, prices: memory.prices }),
    async stream(request, options) {
      try {
        const sampling = withOptions(config.options ?? {}, options.sampling);
        const grammar = options.constrainCalls ? options.grammar : undefined;
        const job = {
          request,
          context: contextOf(modelId, memory, sampling, grammar),
          writer,
          targetFor,
          backoffMs,
        };
        const start = firstApproach(config, memory);
        const { outcome, learnt } = await complete(job, start, { ...options, sampling });
        // The memory is of one API, and a writer may have used another.
        if (learnt && start.api === (memory.api ?? chosenApi))
          learn({ quirks: learnt.quirks, ...(learnt.api !== chosenApi && { api: learnt.api }) });
        if (outcome.failure?.contextLimit) learn({ contextLimit: outcome.failure.contextLimit });
        if (!lookedUp && !outcome.failure && !options.signal.aborted) {
          const tokens = outcome.usage?.inputTokens ?? estimateRequestTokens(request);
          if (tokens >= LOOK_UP_FROM_TOKENS) await lookUpFacts(options.signal);
        }
        return outcome;
      } catch (thrown) {
        return { finishReason: "error", calls: [], failure: toFailure(thrown) };
      }
    },
  };
}

function firstApproach(
  { api, writer }: Pick<EndpointModelConfig, "api" | "writer">,
  memory: ModelMemory,
): Approach {
  const usual = memory.api ?? apiNamed(api);
  return writer && writer.api !== usual
    ? { api: writer.api, quirks: [] }
    : { api: usual, quirks: memory.quirks };
}

function contextOf(
  modelId: string,
  memory: ModelMemory,
  sampling: Sampling,
  grammar?: CallGrammar,
): WriteContext {
  return { modelId, sampling, traits: memory, grammar: memory.takesGrammar ? grammar : undefined };
}

/** The exact body that a model with this memory would be sent, and the API that it would go through. */
export function previewBody(
  config: Pick<EndpointModelConfig, "modelId" | "api" | "writer">,
  memory: ModelMemory,
  request: ModelRequest,
  sampling: Sampling,
  grammar?: CallGrammar,
): { api: ApiName; text: string } {
  const context = contextOf(config.modelId, memory, sampling, grammar);
  const { api, quirks } = firstApproach(config, memory);
  const { text } =
    config.writer?.write(request, context, quirks) ?? writeAdjusted(APIS[api], request, context, quirks);
  return { api, text };
}

/** How requests to a model with this memory are changed, as sentences. */
export function describeAdjustments(api: string | undefined, memory: ModelMemory): string[] {
  const sentences = memory.quirks.map((quirk) => describeQuirk(APIS[memory.api ?? apiNamed(api)], quirk));
  return [...(memory.api ? [describeApiChange(memory.api)] : []), ...new Set(sentences)];
}

/** Lays a run's sampling over a provider's `options`, whose unknown keys are extra request JSON. */
function withOptions(options: JsonObject, sampling: Sampling): Sampling {
  const { temperature, topP, maxTokens, seed, ...extra } = options;
  const effort = REASONING_EFFORTS.find((known) => known === options.reasoningEffort);
  if (effort) delete extra.reasoningEffort;
  const figure = (value: unknown) => (typeof value === "number" ? value : undefined);
  return {
    temperature: sampling.temperature ?? figure(temperature),
    topP: sampling.topP ?? figure(topP),
    maxTokens: sampling.maxTokens ?? figure(maxTokens),
    seed: sampling.seed ?? figure(seed),
    reasoningEffort: sampling.reasoningEffort ?? effort,
    extraBody: { ...extra, ...sampling.extraBody },
  };
}
