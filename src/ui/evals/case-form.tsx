import { Plus, X } from "lucide";
import { For, Show } from "solid-js";
import { toolKey } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { TextArea, TextField } from "../kit/field.tsx";
import { Toggle } from "../kit/toggle.tsx";
import { type CaseDraft, lacksResult, type ToolAddress } from "./case-draft.ts";

const MATCHERS = '{"$oneOf": ["a", "b"]}, {"$any": true}';

export function CaseForm(props: {
  draft: CaseDraft;
  tools: ToolAddress[];
  onChange: (draft: CaseDraft) => void;
}) {
  const change = (changes: Partial<CaseDraft>) => props.onChange({ ...props.draft, ...changes });
  const calls = () => props.draft.calls ?? [];

  return (
    <div class="stack">
      <TextField label={t`Id`} class="mono" value={props.draft.id} onText={(id) => change({ id })} />
      <TextArea
        label={t`Question`}
        hint={t`Earlier messages, tools and canned results are under JSON.`}
        rows="2"
        value={props.draft.question}
        onText={(question) => change({ question })}
      />
      <Toggle
        label={t`Check the calls`}
        checked={props.draft.calls !== undefined}
        onChange={(checked) => change({ calls: checked ? [] : undefined })}
      />
      <Show when={!props.draft.calls && props.draft.base.expect.anyCall}>
        <p class="hint">{t`At least one call is expected, of any tool.`}</p>
      </Show>
      <Show when={props.draft.calls}>
        <For each={calls()} keyed={false}>
          {(call, index) => (
            <div class="expected-call">
              <select
                class="mono"
                aria-label={t`Expected tool`}
                onChange={({ currentTarget: { selectedIndex } }) =>
                  change({
                    calls: calls().with(index, {
                      ...props.tools[selectedIndex]!,
                      argumentsText: call().argumentsText,
                    }),
                  })
                }
              >
                <For each={props.tools} keyed={false}>
                  {(tool) => (
                    <option selected={toolKey(tool()) === toolKey(call())}>{toolKey(tool())}</option>
                  )}
                </For>
              </select>
              <textarea
                class="mono"
                rows="1"
                spellcheck="false"
                aria-label={t`Expected arguments`}
                placeholder={t`Any arguments`}
                value={call().argumentsText}
                onInput={(event) =>
                  change({
                    calls: calls().with(index, { ...call(), argumentsText: event.currentTarget.value }),
                  })
                }
              />
              <IconButton
                icon={X}
                label={t`Remove the call`}
                onClick={() => change({ calls: calls().toSpliced(index, 1) })}
              />
            </div>
          )}
        </For>
        <div class="row wrap">
          <Button
            small
            repeats
            icon={Plus}
            disabled={props.tools.length === 0}
            onClick={() => change({ calls: [...calls(), { ...props.tools[0]!, argumentsText: "" }] })}
          >{t`Expect a call`}</Button>
          <p class="hint">
            {calls().length === 0
              ? t`The model must call no tool.`
              : t`A value is exact, or one of these: ${MATCHERS}`}
          </p>
        </div>
      </Show>
      <TextArea
        label={t`The answer contains`}
        hint={t`One text a line. Leave it empty to accept any answer.`}
        rows="2"
        value={props.draft.contains}
        onText={(contains) => change({ contains })}
      />
      <For each={calls()} keyed={false}>
        {(call, index) => (
          <Show when={lacksResult(props.draft, call())}>
            <TextArea
              label={t`The result of ${toolKey(call())}`}
              hint={t`No tool runs in an evaluation. The model gets this, and then answers.`}
              rows="2"
              value={call().resultText ?? ""}
              onText={(resultText) => change({ calls: calls().with(index, { ...call(), resultText }) })}
            />
          </Show>
        )}
      </For>
    </div>
  );
}
