import type { JSX } from "@solidjs/web";
import { Braces, FileText, MessageSquareText } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { AttachedPart } from "../../mcp/content.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { Icon } from "../kit/icon.tsx";
import { OfferPreview } from "./offer-preview.tsx";
import { matching, type Offer } from "./offers.ts";

const MAX_SHOWN = 100;
const ICONS = { prompt: MessageSquareText, template: Braces, resource: FileText };

/** Prompts, templates and resources. Opening one reads it; with `onAttach` it can then go into a message. */
export function OfferList(props: {
  offers: Offer[];
  onAttach?: (parts: AttachedPart[]) => void;
  /** Drawn at the end of a row. */
  aside?: (offer: Offer) => JSX.Element;
}) {
  const [query, setQuery] = createSignal("");
  const found = createMemo(() => matching(props.offers, query()));
  const hasSeveralServers = createMemo(() => new Set(props.offers.map(({ serverId }) => serverId)).size > 1);

  return (
    <div class="stack">
      <input
        type="search"
        autofocus={props.onAttach !== undefined}
        aria-label={t`Filter resources and prompts`}
        placeholder={t`Filter resources and prompts`}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div class="mcp-rows">
        <For each={found().slice(0, MAX_SHOWN)} keyed={({ id }) => id}>
          {(offer) => (
            <Disclosure
              summary={
                <>
                  <Icon icon={ICONS[offer().kind]} size={14} class="muted" />
                  <span class="truncate">{offer().title}</span>
                  <span class="grow mono muted truncate">
                    {offer().kind === "prompt" ? t`prompt` : offer().key}
                  </span>
                  {hasSeveralServers() && <Badge>{offer().serverName}</Badge>}
                  {props.aside?.(offer())}
                </>
              }
            >
              <OfferPreview offer={offer()} onAttach={props.onAttach} />
            </Disclosure>
          )}
        </For>
      </div>
      <Show when={found().length === 0}>
        <p class="hint">{t`Nothing fits this filter. Try fewer words.`}</p>
      </Show>
      <Show when={found().length > MAX_SHOWN}>
        <p class="hint">{t`These are the first ${MAX_SHOWN} of ${found().length}. Filter to find the others.`}</p>
      </Show>
    </div>
  );
}
