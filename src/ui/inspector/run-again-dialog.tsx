import { createMemo, createSignal, For, Show, untrack } from "solid-js";
import type { Settings } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { settingKey, toolKey } from "../../worker/client.ts";
import { withFormat } from "../chat/choose-format.ts";
import { FormatSelect } from "../chat/format-select.tsx";
import { t } from "../i18n/index.ts";
import { Field, TextArea } from "../kit/field.tsx";
import { settings } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";
import { rerun, showsRequestsFirst } from "../state/runs.ts";
import { BranchDialog } from "./branch-dialog.tsx";
import { ModelRow } from "./model-row.tsx";

/** With a `toolKey`, it asks only for that tool's description. */
export default function RunAgainDialog(props: {
  messageId: string;
  toolKey?: string;
  choosingModel?: boolean;
  onClose: () => void;
}) {
  // As entries, since JSON would drop a key whose setting is to be unset.
  const draft = editorDraft<[key: string, value?: unknown][]>(
    "changes",
    untrack(() => props.messageId),
    untrack(() => props.toolKey ?? ""),
  );
  const patch = (): Partial<Settings> =>
    Object.fromEntries((draft.value() ?? []).map(([key, value]) => [key, value ?? undefined]));
  const change = (part: Partial<Settings>) => draft.set(Object.entries({ ...patch(), ...part }));
  const shown = () => ({ ...settings(), ...patch() });
  const descriptionOf = (tool: ToolDefinition) =>
    (patch().tools?.[settingKey(tool)] ?? settings().tools[settingKey(tool)])?.description ??
    tool.description;

  return (
    <BranchDialog
      title={props.toolKey === undefined ? t`Run with changes` : t`Reword ${props.toolKey}`}
      messageId={props.messageId}
      draft={() => draft}
      onClose={props.onClose}
      onRun={(place) => rerun(place.messageId, patch())}
    >
      {(turn) => (
        <>
          <Show when={props.toolKey === undefined}>
            <ModelRow
              model={shown().model}
              name={!shown().model && showsRequestsFirst() ? t`As recorded` : undefined}
              open={props.choosingModel}
              onChoose={(model) => change({ model })}
            />
            <Field label={t`Call format`}>
              <FormatSelect value={shown()} onChange={(format) => change(withFormat(settings(), format))} />
            </Field>
            <TextArea
              label={t`System prompt`}
              rows={4}
              value={shown().systemPrompt}
              onText={(systemPrompt) => change({ systemPrompt })}
            />
          </Show>
          <Wording
            tools={turn().tools}
            only={props.toolKey}
            descriptionOf={descriptionOf}
            onChange={(key, description) => change({ tools: { ...patch().tools, [key]: { description } } })}
          />
          <p class="hint">{t`The changes stay in this conversation's settings.`}</p>
        </>
      )}
    </BranchDialog>
  );
}

function Wording(props: {
  tools: ToolDefinition[];
  only?: string;
  descriptionOf: (tool: ToolDefinition) => string;
  onChange: (settingKey: string, description: string) => void;
}) {
  const [key, setKey] = createSignal(() => props.only);
  const tool = createMemo(() => props.tools.find((it) => toolKey(it) === key()) ?? props.tools[0]);
  return (
    <Show when={tool()}>
      {(chosen) => (
        <>
          <Show when={props.only !== toolKey(chosen())}>
            <Field label={t`Tool to reword`}>
              <select onChange={(event) => setKey(event.currentTarget.value)}>
                <For each={props.tools}>{(option) => <option>{toolKey(option)}</option>}</For>
              </select>
            </Field>
          </Show>
          <TextArea
            label={t`Description of ${toolKey(chosen())}`}
            hint={t`Say what it does, and when to use it.`}
            rows={5}
            value={props.descriptionOf(chosen())}
            onText={(text) => props.onChange(settingKey(chosen()), text)}
          />
        </>
      )}
    </Show>
  );
}
