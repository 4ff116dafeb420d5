import type { JsonObject } from "../agent/json.ts";
import type { EndpointConfig } from "../models/endpoint/endpoint.ts";
import { createEndpointModel } from "../models/endpoint/endpoint-model.ts";
import { presetById } from "../models/endpoint/presets.ts";
import { type AgentModel, toAgentModel } from "./agent-model.ts";

export interface ProviderConfig extends EndpointConfig {
  /** A preset's id, `openai-compatible`, or with a `baseUrl` any name at all. */
  providerId: string;
  /** Defaults for `temperature`, `topP`, `maxTokens` and `seed`. Other keys go into the request body. */
  options?: JsonObject;
  /** The longest time without a byte from the endpoint. */
  silenceTimeoutMs?: number;
}

export interface Gateway {
  /** The model holds no conversation, so agents can share it. Throws if the provider has no address. */
  createAgentModel(choice: { providerId: string; modelId: string }): AgentModel;
}

export function createGateway({
  providerConfigs = [],
}: { providerConfigs?: ProviderConfig[] } = {}): Gateway {
  return {
    createAgentModel({ providerId, modelId }) {
      const preset = presetById(providerId);
      const config =
        providerConfigs.find((candidate) => candidate.providerId === providerId) ??
        providerConfigs.find((candidate) => preset && presetById(candidate.providerId) === preset);
      return toAgentModel(createEndpointModel({ ...config, providerId, modelId }));
    },
  };
}
