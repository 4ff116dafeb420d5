import { Show } from "solid-js";
import type { CatalogCost } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { OfferList } from "../mcp/offer-list.tsx";
import type { Offer } from "../mcp/offers.ts";
import { Tokens, totalOf } from "./tokens.tsx";

export function OffersTab(props: { offers: Offer[]; cost: CatalogCost | undefined }) {
  return (
    <Show
      when={props.offers.length > 0}
      fallback={<p class="hint">{t`This server lists no resources and no prompts.`}</p>}
    >
      <div class="stack">
        <Show when={props.cost}>
          {(cost) => (
            <p class="numeric">
              <strong>{t`Listing them all takes ~${totalOf(cost().offers)} tokens.`}</strong>{" "}
              <span class="muted">{t`Open one to read it, and to see what its content costs.`}</span>
            </p>
          )}
        </Show>
        <OfferList
          offers={props.offers}
          aside={(offer) => <Tokens count={props.cost?.offers.get(`${offer.kind} ${offer.key}`)} />}
        />
      </div>
    </Show>
  );
}
