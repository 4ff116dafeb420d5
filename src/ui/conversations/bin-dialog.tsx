import { Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { eraseDrafts } from "../kit/draft.ts";
import { formatDateTime } from "../kit/format.ts";
import { createPaging } from "../kit/paging.tsx";
import { createQuery } from "../kit/query.ts";
import { forgetReplaced } from "../settings/replace-settings.ts";
import { createTopic } from "../state/topic.ts";

export default function BinDialog(props: { onClose: () => void }) {
  const binned = createQuery(createTopic("list-revision", 0), () => worker.conversations.binned());
  const { rows, More } = createPaging(() => binned() ?? []);
  /** What would be deleted for good. It is fixed when the question is put, so nothing goes that was not shown. */
  const [doomed, setDoomed] = createSignal<{ ids: string[]; question: string }>();

  async function erase(ids: string[]) {
    setDoomed(undefined);
    for (const id of await worker.conversations.erase(ids)) {
      eraseDrafts(id);
      forgetReplaced(id);
    }
  }

  function askToEmpty() {
    const ids = binned()?.map(({ id }) => id) ?? [];
    setDoomed({ ids, question: t`Delete everything in the bin (${ids.length})? This cannot be undone.` });
  }

  return (
    <Dialog
      title={t`Bin`}
      onClose={props.onClose}
      footer={
        <Show
          when={doomed()}
          fallback={<Button disabled={!binned()?.length} onClick={askToEmpty}>{t`Empty the bin`}</Button>}
        >
          {(asked) => (
            <>
              <p class="bin-question prewrap" role="alert">
                {asked().question}
              </p>
              <Button variant="danger" onClick={() => erase(asked().ids)}>{t`Delete for good`}</Button>
              {/* Last, where the button that asked was, so that a double click deletes nothing. */}
              <Button class="bin-keep" onClick={() => setDoomed(undefined)}>{t`Cancel`}</Button>
            </>
          )}
        </Show>
      }
    >
      <p class="hint">
        {binned()?.length === 0
          ? t`The bin is empty.`
          : t`Deleted conversations stay here until you delete them for good. Search and backups leave them out.`}
      </p>
      <ul class="plain-list stack snug">
        <For each={rows()} keyed={(item) => item.id}>
          {(item) => {
            const title = () => item().title || t`Untitled`;
            return (
              <li class="row">
                <div class="grow">
                  <p class="truncate">{title()}</p>
                  <p class="hint">{t`Deleted on ${formatDateTime(item().deletedAt ?? 0)}`}</p>
                </div>
                <Button
                  small
                  aria-label={t`Restore ${title()}`}
                  onClick={() => worker.conversations.restore(item().id)}
                >
                  {t`Restore`}
                </Button>
                <IconButton
                  small
                  icon={Trash2}
                  label={t`Delete ${title()} for good`}
                  onClick={() =>
                    setDoomed({ ids: [item().id], question: t`Delete “${title()}”? This cannot be undone.` })
                  }
                />
              </li>
            );
          }}
        </For>
      </ul>
      <More />
    </Dialog>
  );
}
