import { Search } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";
import { createQuery } from "../kit/query.ts";
import { createTopic } from "../state/topic.ts";
import { ConversationItem } from "./conversation-item.tsx";
import "./conversations.css";
import { type Period, periodOf } from "./period.ts";

export const SEARCH_ID = "conversation-search";

const PAGE_LENGTH = 30;
/** A search may read every conversation, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 150;

const HEADINGS: Record<Period, () => string> = {
  pinned: () => t`Pinned`,
  today: () => t`Today`,
  week: () => t`Past week`,
  earlier: () => t`Earlier`,
};

export function ConversationList() {
  const revision = createTopic("list-revision", 0);
  const [query, setQuery] = createSignal("");
  const [limit, setLimit] = createSignal(PAGE_LENGTH);
  let typing: ReturnType<typeof setTimeout> | undefined;

  const found = createQuery(
    () => ({ revision: revision(), limit: limit(), query: query() }),
    async ({ limit, query }) => ({ query, ...(await worker.conversations.list({ limit, query })) }),
  );
  const failed = createQuery(
    () => found()?.items.map(({ id, leafId }) => ({ id, leafId })) ?? [],
    (listed) => worker.conversations.withFailures(listed),
  );
  const groups = createMemo(() =>
    (Object.keys(HEADINGS) as Period[])
      .map((period) => ({ period, items: found()?.items.filter((item) => periodOf(item) === period) ?? [] }))
      .filter(({ items }) => items.length > 0),
  );

  function search(text: string) {
    clearTimeout(typing);
    typing = setTimeout(() => {
      setQuery(text.trim());
      setLimit(PAGE_LENGTH);
    }, TYPING_PAUSE_MS);
  }

  return (
    <>
      <div class="conversation-search">
        <Icon icon={Search} />
        <input
          id={SEARCH_ID}
          type="search"
          aria-label={t`Search`}
          placeholder={t`Search`}
          autocomplete="off"
          onInput={(event) => search(event.currentTarget.value)}
        />
      </div>
      <div class="conversation-list">
        <For each={groups()} keyed={(group) => group.period}>
          {(group) => (
            <div>
              <p class="eyebrow">{HEADINGS[group().period]()}</p>
              <ul class="plain-list">
                <For each={group().items} keyed={(item) => item.id}>
                  {(item) => (
                    <ConversationItem item={item()} failed={failed()?.includes(item().id) ?? false} />
                  )}
                </For>
              </ul>
            </div>
          )}
        </For>
        <Show when={found()?.items.length === 0}>
          <p class="hint" role="status">
            {found()?.query
              ? t`Nothing matches. Try fewer words.`
              : t`Your conversations will be listed here. They stay in this browser.`}
          </p>
        </Show>
        <Show when={found()?.more}>
          <Button
            small
            variant="ghost"
            repeats
            onClick={() => setLimit(limit() + 3 * PAGE_LENGTH)}
          >{t`Show more`}</Button>
        </Show>
      </div>
    </>
  );
}
