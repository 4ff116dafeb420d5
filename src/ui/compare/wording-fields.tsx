import { createMemo, createSignal, For, Show } from "solid-js";
import type { ParameterWording, Wording } from "../../agent/reword.ts";
import type { Settings } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { changesWords, parameterWordings, settingKey, sortedJson, toolKey } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Field, TextArea, TextField } from "../kit/field.tsx";
import { withSetting } from "../tools/tool-groups.ts";

type Tools = Settings["tools"];

/** Rewords one tool at a time. A field that is back at the tool's own words changes nothing. */
export function WordingFields(props: {
  tools: ToolDefinition[];
  value: Tools;
  onChange: (value: Tools) => void;
}) {
  const [chosenKey, setChosenKey] = createSignal<string>();
  const isReworded = (tool: ToolDefinition) => changesWords(props.value[settingKey(tool)]);
  const shownKey = createMemo(() => {
    const tool =
      props.tools.find((it) => settingKey(it) === chosenKey()) ??
      props.tools.find(isReworded) ??
      props.tools[0];
    return tool && settingKey(tool);
  });
  return (
    <Show when={shownKey()} keyed>
      {(key) => (
        <div class="stack snug">
          <Field label={t`Tool to reword`}>
            <select class="mono" onChange={(event) => setChosenKey(event.currentTarget.value)}>
              <For each={props.tools} keyed={settingKey}>
                {(tool) => (
                  <option value={settingKey(tool())} selected={settingKey(tool()) === key}>
                    {toolKey(tool()) + (isReworded(tool()) ? ` · ${t`reworded`}` : "")}
                  </option>
                )}
              </For>
            </select>
          </Field>
          <Show when={props.tools.find((tool) => settingKey(tool) === key)}>
            {(tool) => (
              <ToolFields
                tool={tool()}
                takenNames={props.tools
                  .filter((it) => it !== tool())
                  .map((it) => props.value[settingKey(it)]?.name ?? it.name)}
                wording={props.value[key] ?? {}}
                onChange={(change) => {
                  setChosenKey(key);
                  props.onChange(withSetting(props.value, [key], change));
                }}
              />
            )}
          </Show>
        </div>
      )}
    </Show>
  );
}

function ToolFields(props: {
  tool: ToolDefinition;
  takenNames: string[];
  wording: Wording;
  onChange: (change: Wording) => void;
}) {
  const own = createMemo(() => parameterWordings(props.tool));
  const [chosenPath, setChosenPath] = createSignal<string>();
  const path = () =>
    chosenPath() ?? Object.keys(props.wording.parameters ?? {})[0] ?? [...own().keys()][0] ?? "";
  const parameter = () => ({ ...own().get(path())!, ...props.wording.parameters?.[path()] });
  const [nameProblem, setNameProblem] = createSignal<string>();

  function rename(name: string): void {
    const isOwn = name === "" || name === props.tool.name;
    const problem = isOwn
      ? undefined
      : props.takenNames.includes(name)
        ? t`Another tool has this name.`
        : /^[A-Za-z_][\w-]{0,62}$/.test(name)
          ? undefined
          : t`Use up to 63 letters, digits, _ and -, and start with a letter.`;
    setNameProblem(problem);
    if (!problem) props.onChange({ name: isOwn ? undefined : name });
  }

  function rewordParameter(change: ParameterWording): void {
    const original: Record<string, unknown> = { ...own().get(path()) };
    const differing = Object.entries({ ...parameter(), ...change }).filter(
      ([field, value]) => sortedJson(value) !== sortedJson(original[field]),
    );
    const { [path()]: _before, ...others } = props.wording.parameters ?? {};
    const parameters = differing.length > 0 ? { ...others, [path()]: Object.fromEntries(differing) } : others;
    setChosenPath(path());
    props.onChange({ parameters: Object.keys(parameters).length > 0 ? parameters : undefined });
  }

  function choicesIn(text: string): (string | number)[] {
    const words = [...new Set(text.split(/[,，\n]/).map((word) => word.trim()))].filter(Boolean);
    return own().get(path())?.isNumeric ? words.map(Number).filter(Number.isFinite) : words;
  }

  return (
    <>
      <TextField
        label={t`Its name`}
        class="mono"
        spellcheck="false"
        placeholder={props.tool.name}
        error={nameProblem()}
        value={props.wording.name ?? ""}
        onText={(text) => rename(text.trim())}
      />
      <TextArea
        label={t`Its description`}
        rows="4"
        value={props.wording.description ?? props.tool.description}
        onText={(text) => props.onChange({ description: text === props.tool.description ? undefined : text })}
      />
      <Show when={own().size > 0}>
        <Field label={t`Parameter to reword`}>
          <select class="mono" onChange={(event) => setChosenPath(event.currentTarget.value)}>
            <For each={[...own().keys()]}>
              {(key) => (
                <option value={key} selected={key === path()}>
                  {key + (props.wording.parameters?.[key] ? ` · ${t`reworded`}` : "")}
                </option>
              )}
            </For>
          </select>
        </Field>
        <TextArea
          label={t`The parameter's description`}
          rows="2"
          value={parameter().description}
          onText={(description) => rewordParameter({ description })}
        />
        <TextField
          label={t`Its choices, with commas between`}
          class="mono"
          spellcheck="false"
          placeholder={t`Any value`}
          value={parameter().enum.join(", ")}
          onChange={(event) => rewordParameter({ enum: choicesIn(event.currentTarget.value) })}
        />
      </Show>
    </>
  );
}
