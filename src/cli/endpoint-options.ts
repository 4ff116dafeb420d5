import { Masker, withoutScheme } from "../agent/masker.ts";
import type { Model } from "../agent/model.ts";
import { REASONING_EFFORTS, type Sampling } from "../agent/settings.ts";
import { API_NAMES, type ApiName } from "../apis/index.ts";
import type { TurnRequest } from "../formats/turn-request.ts";
import { createGateway } from "../index.ts";
import { fromAgentModel } from "../library/agent-model.ts";
import { identifyProvider } from "../library/identify-provider.ts";
import { variationModel } from "../library/variation-model.ts";
import { UsageError } from "./command.ts";

export const TEXT = { type: "string" } as const;
export const FLAG = { type: "boolean" } as const;

/** For `parseArgs`: what every command that asks a model takes, beside the model's id. */
export const ENDPOINT_OPTIONS = {
  endpoint: TEXT,
  api: TEXT,
  "key-env": TEXT,
  temperature: TEXT,
  "max-tokens": TEXT,
  seed: TEXT,
  "reasoning-effort": TEXT,
};

export const ENDPOINT_HELP = `  --endpoint URL       the base URL, such as http://127.0.0.1:11434/v1
  --api API            ${API_NAMES.join(", ")}; the first is the default
  --key-env NAME       the variable that holds the key (default: WIRELOUPE_API_KEY)
  --temperature N, --max-tokens N, --seed N, --reasoning-effort LEVEL
                       each left out of the request unless given`;

export interface EndpointOptions {
  baseUrl: string;
  api?: ApiName;
  keyVariable?: string;
  sampling: Sampling;
}

export function readEndpointOptions(
  values: Partial<Record<keyof typeof ENDPOINT_OPTIONS, string>>,
): EndpointOptions {
  if (!values.endpoint) throw new UsageError("Give the endpoint's base URL with --endpoint.");
  return {
    baseUrl: values.endpoint,
    api: oneOf("api", API_NAMES, values.api),
    keyVariable: values["key-env"],
    sampling: {
      temperature: numberOf("temperature", values.temperature, 0, 2, { isWhole: false }),
      maxTokens: numberOf("max-tokens", values["max-tokens"], 1, 1e6),
      seed: numberOf("seed", values.seed, 0, 2 ** 31),
      reasoningEffort: oneOf("reasoning-effort", REASONING_EFFORTS, values["reasoning-effort"]),
    },
  };
}

export interface OpenEndpoint {
  modelOf(modelId: string): Model;
  /** Its requests follow the turn's recorded one. */
  variationModel(modelId: string, turn: TurnRequest): ReturnType<typeof variationModel>;
  /** A reply may repeat the key. The endpoint's errors come masked already. */
  mask(text: string): string;
  /** For a failure of the endpoint, with a remedy that can be followed in a terminal. */
  describe(failure: { code: string; message: string; remedy: string }): string;
}

/** Finds out what kind of server it is, by asking for one of its models. */
export async function openEndpoint(
  { baseUrl, api, keyVariable }: Omit<EndpointOptions, "sampling">,
  anyModelId: string,
  usualVariable = "WIRELOUPE_API_KEY",
): Promise<OpenEndpoint> {
  const variable = keyVariable ?? usualVariable;
  const apiKey = process.env[variable];
  if (keyVariable && !apiKey) throw new UsageError("The variable that --key-env names is not set.");
  const providerId = await identifyProvider({ baseUrl, apiKey }, anyModelId);
  const gateway = createGateway({ providerConfigs: [{ providerId, baseUrl, apiKey }] });
  const masker = new Masker([[withoutScheme(apiKey ?? ""), "$API_KEY"]], { anyStart: true });
  return {
    modelOf: (modelId) => fromAgentModel(gateway.createAgentModel({ providerId, modelId, api })),
    variationModel: (modelId, turn) => variationModel({ providerId, baseUrl, apiKey, api, modelId }, turn),
    mask: (text) => masker.mask(text),
    describe: ({ code, message, remedy }) =>
      `${message} ${code === "wrong-key" ? `The key is read from ${variable}.` : remedy}`,
  };
}

export function numberOf(
  option: string,
  written: string | undefined,
  min: number,
  max: number,
  { isWhole = true } = {},
): number | undefined {
  if (written === undefined) return undefined;
  const value = written.trim() ? Number(written) : NaN;
  if (value >= min && value <= max && (!isWhole || Number.isInteger(value))) return value;
  throw new UsageError(
    `--${option} takes a ${isWhole ? "whole " : ""}number from ${min} to ${max}, not "${written}".`,
  );
}

export function oneOf<Name extends string>(
  option: string,
  names: readonly Name[],
  given?: string,
): Name | undefined {
  const name = names.find((known) => known === given);
  if (name || given === undefined) return name;
  throw new UsageError(`--${option} takes one of ${names.join(", ")}, not "${given}".`);
}
