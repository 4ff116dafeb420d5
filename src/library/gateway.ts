import type { JsonObject } from "../agent/json.ts";
import type { Model } from "../agent/model.ts";
import { type ApiName, DEFAULT_API } from "../apis/index.ts";
import type { EndpointConfig } from "../models/endpoint/endpoint.ts";
import { createEndpointModel } from "../models/endpoint/endpoint-model.ts";
import { presetById } from "../models/endpoint/presets.ts";
import { type AgentModel, toAgentModel } from "./agent-model.ts";

export interface ProviderConfig extends EndpointConfig {
  /** A preset's id, `openai-compatible`, or with a `baseUrl` any name at all. */
  providerId: string;
  /** `chat-completions` unless set. */
  api?: ApiName;
  /** Defaults for `temperature`, `topP`, `maxTokens`, `seed` and `reasoningEffort`. Other keys go into the request body. */
  options?: JsonObject;
  /** The longest time without a byte from the endpoint. */
  silenceTimeoutMs?: number;
}

export interface Gateway {
  /** The model holds no conversation, so agents can share it. Throws if the provider has no address. */
  createAgentModel(choice: { providerId: string; modelId: string; api?: ApiName }): AgentModel;
}

/** A model from a gateway, or what it takes to make one. */
export type ModelConfig =
  { model: AgentModel; api?: ApiName } | (ProviderConfig & { modelId: string; model?: undefined });

export function modelOf(config: ModelConfig): AgentModel {
  return config.model ?? createGateway({ providerConfigs: [config] }).createAgentModel(config);
}

export function createGateway({
  providerConfigs = [],
}: { providerConfigs?: ProviderConfig[] } = {}): Gateway {
  return {
    createAgentModel(choice) {
      const { providerId, modelId } = choice;
      const preset = presetById(providerId);
      const config =
        providerConfigs.find((candidate) => candidate.providerId === providerId) ??
        providerConfigs.find((candidate) => preset && presetById(candidate.providerId) === preset);
      // What is learnt about a model holds for one API.
      const models = new Map<ApiName, Model>();
      return toAgentModel((api = choice.api ?? config?.api ?? DEFAULT_API) => {
        const model = models.get(api) ?? createEndpointModel({ ...config, providerId, modelId, api });
        models.set(api, model);
        return model;
      });
    },
  };
}
