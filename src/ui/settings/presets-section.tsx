import { Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { PresetSettings } from "../../formats/schemas/settings.ts";
import { worker } from "../../worker/client.ts";
import type { SavedPreset } from "../../worker/settings/feature.ts";
import { formatName } from "../chat/names.ts";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { createQuery } from "../kit/query.ts";
import { reportFailure, toast } from "../kit/toast.ts";
import { settings } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";
import { changeWithUndo } from "./replace-settings.ts";
import { Section } from "./section.tsx";

export function PresetsSection() {
  const [revision, setRevision] = createSignal(0);
  const presets = createQuery(revision, () => worker.settings.presets());
  const draft = editorDraft<string>("preset name");
  const name = () => draft.value() ?? "";

  const store = (change: Promise<void>) =>
    void change.then(() => setRevision((count) => count + 1), reportFailure);
  const undoBy = (preset: SavedPreset) => ({
    label: t`Undo`,
    run: () => store(worker.settings.savePreset(preset)),
  });

  function save(event: SubmitEvent): void {
    event.preventDefault();
    const preset = { name: name().trim(), settings: presetOf(settings()) };
    const replaced = presets()?.find((other) => other.name === preset.name);
    store(worker.settings.savePreset(preset));
    if (replaced) toast(t`Replaced the preset "${preset.name}".`, undoBy(replaced));
    draft.discard();
  }

  function apply({ name, settings: saved }: SavedPreset): void {
    changeWithUndo(
      { ...presetOf(saved), model: saved.model ?? settings().model },
      t`Applied the preset "${name}".`,
    );
  }

  function remove(preset: SavedPreset): void {
    store(worker.settings.removePreset(preset.name));
    toast(t`Deleted the preset "${preset.name}".`, undoBy(preset));
  }

  return (
    <Section title={t`Presets`}>
      <Show when={presets()?.length}>
        <ul class="settings-list plain-list">
          <For each={presets()} keyed={(preset) => preset.name}>
            {(preset) => (
              <li class="row">
                <div class="grow">
                  <p class="truncate">{preset().name}</p>
                  <p class="hint truncate">{summaryOf(preset().settings)}</p>
                </div>
                <Button small aria-label={t`Apply ${preset().name}`} onClick={() => apply(preset())}>
                  {t`Apply`}
                </Button>
                <IconButton
                  small
                  icon={Trash2}
                  label={t`Delete the preset ${preset().name}`}
                  onClick={() => remove(preset())}
                />
              </li>
            )}
          </For>
        </ul>
      </Show>
      <form class="stack tight" onSubmit={save}>
        <div class="row">
          <input
            aria-label={t`Preset name`}
            placeholder={t`Preset name`}
            autocomplete="off"
            maxlength={80}
            value={name()}
            onInput={(event) => draft.set(event.currentTarget.value)}
          />
          <Button type="submit" disabled={!name().trim()}>{t`Save preset`}</Button>
        </div>
        <p class="hint">{t`Keeps the prompt, tools, model and protocol for other conversations.`}</p>
      </form>
    </Section>
  );
}

/** Names every key, so that applying a preset unsets what it does not have. */
function presetOf({
  model,
  protocol,
  dialect,
  systemPrompt,
  xmlTemplate,
  tools,
  userTools,
}: PresetSettings): PresetSettings {
  return { model, protocol, dialect, systemPrompt, xmlTemplate, tools, userTools };
}

function summaryOf({ model, protocol, dialect, systemPrompt }: PresetSettings): string {
  const modelName = model?.kind === "by-hand" ? t`By hand` : model?.modelId;
  return [modelName, formatName({ protocol, dialect }), systemPrompt.slice(0, 100)]
    .filter(Boolean)
    .join(" · ");
}
