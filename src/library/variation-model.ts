import type { Model } from "../agent/model.ts";
import type { Protocol } from "../agent/protocol.ts";
import { createEndpointModel } from "../models/endpoint/endpoint-model.ts";
import { type RecordedTurn, variationsOf } from "../models/endpoint/recorded/variations.ts";
import type { ProviderConfig } from "./gateway.ts";

/** For the command: a model and a protocol whose requests follow a turn's recorded one, if that can be followed. */
export function variationModel(
  config: ProviderConfig & { modelId: string },
  turn: RecordedTurn,
): { model: Model; protocol: Protocol } | undefined {
  const variations = variationsOf(turn, createEndpointModel(config).identity, config.api);
  return (
    variations && {
      protocol: variations.protocol,
      model: createEndpointModel({ ...config, writer: variations.writer }),
    }
  );
}
