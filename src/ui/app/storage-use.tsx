import { createSignal, Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { formatBytes } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { askForPersistence } from "../state/persistence.ts";

async function measure() {
  const [{ usage = 0, quota = 0 }, persistent] = await Promise.all([
    navigator.storage.estimate(),
    navigator.storage.persisted(),
  ]);
  return { usage, quota, persistent };
}

export function StorageUse() {
  const [asked, setAsked] = createSignal(0);
  const use = createQuery(asked, () => measure().catch(() => undefined));
  return (
    <Show when={use()} fallback={<p class="hint">{t`This browser does not tell how much is stored.`}</p>}>
      {(use) => (
        <div class="stack">
          <p>{t`Conversations and downloaded models take ${formatBytes(use().usage)} of the ${formatBytes(use().quota)} that this browser offers.`}</p>
          <progress aria-label={t`Storage used`} value={use().usage} max={use().quota || 1} />
          <Show
            when={!use().persistent}
            fallback={<p class="hint">{t`The browser has agreed to keep this data until you clear it.`}</p>}
          >
            <div class="row">
              <p class="hint grow" role="status">
                {asked() > 0
                  ? t`The browser declined. Installing or bookmarking the page often changes its mind.`
                  : t`The browser may clear this data when the disk runs low. A backup keeps it safe.`}
              </p>
              <Button
                small
                onClick={() => void askForPersistence().then(() => setAsked(asked() + 1))}
              >{t`Ask to keep it`}</Button>
            </div>
          </Show>
        </div>
      )}
    </Show>
  );
}
