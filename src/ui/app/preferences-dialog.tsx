import { createSignal, For, Show } from "solid-js";
import { chooseLanguage, language, t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { formatBytes } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { Segmented } from "../kit/segmented.tsx";
import { reportFailure } from "../kit/toast.ts";
import { setPageDialog } from "../state/layout.ts";
import { askForPersistence } from "../state/persistence.ts";
import { keysOf, SHORTCUTS } from "./shortcuts.ts";
import { chooseTheme, theme } from "./theme.ts";

export default function PreferencesDialog() {
  const shortcuts = () => [
    { label: t`Send`, keys: ["Enter"] },
    { label: t`New line`, keys: ["Shift", "Enter"] },
    { label: t`End the run`, keys: ["Esc"] },
    ...SHORTCUTS.map((shortcut) => ({ label: shortcut.label(), keys: keysOf(shortcut) })),
  ];
  return (
    <Dialog title={t`Preferences`} onClose={() => setPageDialog(undefined)}>
      <div class="row">
        <span class="grow">{t`Language`}</span>
        <Segmented
          label={t`Language`}
          options={[
            { value: "en", label: "English" },
            { value: "zh-CN", label: "简体中文" },
          ]}
          value={language()}
          onChange={(next) => void chooseLanguage(next).catch(reportFailure)}
        />
      </div>
      <div class="row">
        <span class="grow">{t`Theme`}</span>
        <Segmented
          label={t`Theme`}
          options={[
            { value: "system", label: t`As the device` },
            { value: "light", label: t`Light` },
            { value: "dark", label: t`Dark` },
          ]}
          value={theme()}
          onChange={chooseTheme}
        />
      </div>
      <hr />
      <h3>{t`Storage`}</h3>
      <StorageUse />
      <hr />
      <h3>{t`Keyboard shortcuts`}</h3>
      <dl class="stack tight">
        <For each={shortcuts()} keyed={false}>
          {(shortcut) => (
            <div class="row">
              <dt class="grow">{shortcut().label}</dt>
              <dd class="keys">
                <For each={shortcut().keys}>{(key) => <kbd>{key}</kbd>}</For>
              </dd>
            </div>
          )}
        </For>
      </dl>
    </Dialog>
  );
}

async function measure() {
  const [{ usage = 0, quota = 0 }, persistent] = await Promise.all([
    navigator.storage.estimate(),
    navigator.storage.persisted(),
  ]);
  return { usage, quota, persistent };
}

function StorageUse() {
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
