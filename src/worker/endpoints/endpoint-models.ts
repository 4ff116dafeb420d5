import { toFailure } from "../../agent/failure.ts";
import type { Model } from "../../agent/model.ts";
import type { ModelChoice } from "../../agent/settings.ts";
import type { RequestWriter } from "../../apis/adjust.ts";
import { type Endpoint, resolveEndpoint } from "../../models/endpoint/endpoint.ts";
import type { EndpointModelConfig, ModelMemory } from "../../models/endpoint/endpoint-model.ts";
import type { Host } from "../host.ts";
import { fetched } from "../part-missing.ts";
import { addressOf, credentialStore } from "./credentials.ts";

export type EndpointChoice = Extract<ModelChoice, { kind: "endpoint" }>;

/** The first request waits for the model list no longer than this. */
const LOOK_UP_TIMEOUT_MS = 2000;

type Config = Omit<EndpointModelConfig, "modelId">;

export const loadApis = () => fetched(import("./apis.ts"));
export const loadCatalogue = () => fetched(import("../../models/endpoint/catalogue.ts"));

/** Throws for a config that cannot work. */
export async function endpointOf(config: Config): Promise<Endpoint> {
  return resolveEndpoint(config, config.api === undefined ? undefined : (await loadApis()).apiOf(config.api));
}

/** Joins a choice, which anyone may have written, with what this browser knows and allows. */
export function endpointModels({ profile, publish }: Host) {
  const credentials = credentialStore(profile);
  const memories = profile.collection<ModelMemory>("endpoint-memory");
  /** Once for each start of the worker, as a local server may have been restarted with another context. */
  const lookedUp = new Set<string>();
  let revision = 0;
  const announce = (): void => publish("endpoint-revision", ++revision);

  async function configOf({ baseUrl, providerId, api }: EndpointChoice): Promise<Config> {
    const address = addressOf(baseUrl);
    if (!(await profile.isAccepted(address))) await profile.requireAccepted(baseUrl);
    const { apiKey, headers } = (await credentials.get(address)) ?? {};
    return { baseUrl: address, providerId, api, apiKey, headers };
  }

  async function recall(choice: EndpointChoice): Promise<ModelMemory> {
    return (await memories.get(keyOf(choice))) ?? { quirks: [] };
  }

  async function keep(choice: EndpointChoice, memory: ModelMemory): Promise<void> {
    await memories.put(keyOf(choice), memory);
    announce();
  }

  async function lookUp(choice: EndpointChoice, signal?: AbortSignal): Promise<ModelMemory> {
    if (lookedUp.has(keyOf(choice))) return recall(choice);
    const endpoint = await endpointOf(await configOf(choice));
    const { factsOf, lookUpModel } = await loadCatalogue();
    const limits = [AbortSignal.timeout(LOOK_UP_TIMEOUT_MS), ...(signal ? [signal] : [])];
    const listed = await lookUpModel(endpoint, choice.modelId, AbortSignal.any(limits));
    const known = await recall(choice);
    if (!listed) return known;
    lookedUp.add(keyOf(choice));
    const memory = {
      ...known,
      ...factsOf(listed),
    };
    await keep(choice, memory);
    return memory;
  }

  async function createModel(choice: EndpointChoice, writer?: RequestWriter): Promise<Model> {
    let memory = await recall(choice);
    const onLearn = (learnt: ModelMemory) => void keep(choice, (memory = learnt));
    return {
      identity: { id: choice.modelId, source: addressOf(choice.baseUrl) },
      facts: () => ({ contextLimit: memory.contextLimit, prices: memory.prices }),
      async stream(request, options) {
        try {
          const config = await configOf(choice);
          memory = await lookUp(choice, options.signal);
          const { createEndpointModel } = await loadApis();
          const model = createEndpointModel({ ...config, modelId: choice.modelId, memory, writer, onLearn });
          const outcome = await model.stream(request, options);
          // A server that answers but lists nothing is not asked again.
          if (!outcome.failure && !options.signal.aborted) lookedUp.add(keyOf(choice));
          return outcome;
        } catch (thrown) {
          return { finishReason: "error", calls: [], failure: toFailure(thrown) };
        }
      },
    };
  }

  return {
    createModel,
    configOf,
    recall,
    lookUp,
    announce,
    /** The next use asks the endpoint again. */
    expire: (choice: EndpointChoice): void => void lookedUp.delete(keyOf(choice)),
    async forget(choice: EndpointChoice): Promise<void> {
      lookedUp.delete(keyOf(choice));
      await keep(choice, { quirks: [] });
    },
  };
}

function keyOf({ baseUrl, modelId, api }: EndpointChoice): string {
  return [addressOf(baseUrl), modelId, api].filter(Boolean).join(" ");
}
