import { For } from "solid-js";
import { chooseLanguage, language, t } from "../i18n/index.ts";
import { Dialog } from "../kit/dialog.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { reportFailure } from "../kit/toast.ts";
import { setPageDialog } from "../state/layout.ts";
import { keysOf, SHORTCUTS } from "./shortcuts.ts";
import { StorageUse } from "./storage-use.tsx";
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
