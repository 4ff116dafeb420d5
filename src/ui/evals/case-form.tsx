import { Plus, X } from "lucide";
import { For, Show } from "solid-js";
import { toolKey } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Field, TextArea, TextField } from "../kit/field.tsx";
import { Toggle } from "../kit/toggle.tsx";
import {
  type CaseDraft,
  forbiddenOf,
  isOrdered,
  lacksOf,
  lacksResult,
  type OfferedTool,
} from "./case-draft.ts";
import { ExpectedCallFields } from "./expected-call-fields.tsx";

const MATCHERS = '{"$oneOf": ["a", "b"]}, {"$any": true}';

export function CaseForm(props: {
  draft: CaseDraft;
  tools: OfferedTool[];
  onChange: (draft: CaseDraft) => void;
}) {
  const change = (changes: Partial<CaseDraft>) => props.onChange({ ...props.draft, ...changes });
  const calls = () => props.draft.calls ?? [];
  const forbidden = () => forbiddenOf(props.draft);
  const forbiddable = () => {
    const taken = new Set([...forbidden(), ...calls().map(toolKey)]);
    return props.tools.map(({ address }) => toolKey(address)).filter((key) => !taken.has(key));
  };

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
            <ExpectedCallFields
              call={call()}
              tools={props.tools}
              onChange={(changed) => change({ calls: calls().with(index, changed) })}
              onRemove={() => change({ calls: calls().toSpliced(index, 1) })}
            />
          )}
        </For>
        <div class="row wrap">
          <Button
            small
            repeats
            icon={Plus}
            disabled={props.tools.length === 0}
            onClick={() => change({ calls: [...calls(), { ...props.tools[0]!.address, argumentsText: "" }] })}
          >{t`Expect a call`}</Button>
          <p class="hint">
            {calls().length === 0
              ? t`The model must call no tool.`
              : t`A value is exact, or one of these: ${MATCHERS}`}
          </p>
        </div>
        <Show when={calls().length > 1}>
          <Toggle
            label={t`The calls must come in this order`}
            checked={isOrdered(props.draft)}
            onChange={(ordered) => change({ ordered })}
          />
        </Show>
      </Show>
      <Field label={t`Forbidden tools`}>
        <div class="forbidden-tools row wrap">
          <For each={forbidden()}>
            {(key) => (
              <Button
                small
                class="mono"
                icon={X}
                aria-label={t`Allow ${key} again`}
                onClick={() => change({ forbidden: forbidden().filter((other) => other !== key) })}
              >
                {key}
              </Button>
            )}
          </For>
          <select
            onChange={({ currentTarget: select }) => {
              change({ forbidden: [...forbidden(), select.value] });
              select.value = "";
            }}
          >
            <option value="">{t`Add one…`}</option>
            <For each={forbiddable()}>{(key) => <option value={key}>{key}</option>}</For>
          </select>
        </div>
      </Field>
      <div class="answer-texts">
        <TextArea
          label={t`The answer contains`}
          hint={t`One text a line. Leave it empty to accept any answer.`}
          rows="2"
          value={props.draft.contains}
          onText={(contains) => change({ contains })}
        />
        <TextArea
          label={t`The answer must not hold`}
          hint={t`One text a line.`}
          rows="2"
          value={lacksOf(props.draft)}
          onText={(lacks) => change({ lacks })}
        />
      </div>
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
