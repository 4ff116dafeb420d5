import type { Turn } from "../../agent/message.ts";
import type { Prices } from "../../agent/settings.ts";
import { completePrices } from "../../analysis/price.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { createModel } from "../runs/plan-turn.ts";

export type PriceList = (turn: Turn) => Promise<Prices | undefined>;

/**
 * The user's prices come before the endpoint's. Those of today also apply to earlier turns of the same
 * model, and to a capture's, so that entering them prices what is already there. It sends nothing.
 */
export function priceList(host: Host, conversation: LoadedConversation): PriceList {
  const { settings } = conversation.header;
  const listed = new Map<string, Promise<Prices | undefined>>();
  return async (turn) => {
    if (turn.model.source === "by-hand" || (turn.failure && !turn.usage)) return undefined;
    const then = conversation.setups.get(turn.setupId ?? "")?.settings;
    const sameModel = settings.model?.kind === "endpoint" && settings.model.modelId === turn.model.id;
    const given = (sameModel || !then?.model ? settings.prices : undefined) ?? then?.prices;
    const choice = then?.model;
    if (choice?.kind !== "endpoint") return completePrices(given);
    const key = JSON.stringify(choice);
    if (!listed.has(key)) {
      const model = createModel(host, choice);
      // An imported setup may name an address that is none.
      listed.set(
        key,
        model.then(
          (it) => it.facts?.().prices,
          () => undefined,
        ),
      );
    }
    return completePrices({ ...(await listed.get(key)), ...given });
  };
}
