import type { Model } from "../agent/model.ts";
import { createEndpointModel } from "../models/endpoint/endpoint-model.ts";
import { type RecordedTurn, variationWriter } from "../models/endpoint/recorded/variation-writer.ts";
import type { ProviderConfig } from "./gateway.ts";

/** For the command: a model whose requests follow a turn's recorded one, if that can be followed. */
export function variationModel(config: ProviderConfig & { modelId: string }, turn: RecordedTurn): Model {
  const writer = variationWriter(turn, createEndpointModel(config).identity, config.api);
  return createEndpointModel({ ...config, writer });
}
