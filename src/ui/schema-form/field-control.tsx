import { For, Match, Show, Switch, untrack } from "solid-js";
import { parseJson } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Field } from "../kit/field.tsx";
import type { FieldProblem, FormField } from "./form-fields.ts";

interface ControlProps {
  field: FormField;
  draft: string | undefined;
  problem: FieldProblem | undefined;
  onChange: (draft: string | undefined) => void;
}

const INPUT_TYPES = new Map([
  ["email", "email"],
  ["uri", "url"],
  ["date", "date"],
]);

/** A schema cannot say that a string has several lines, so the name has to. */
const LONG_TEXT = /code|content|diff|text|body|source|script|prompt|sql/i;

export function FieldControl(props: ControlProps) {
  const label = () => (props.field.required ? props.field.label : t`${props.field.label} (optional)`);
  const error = () =>
    props.problem && (props.problem === "missing" ? t`Fill this in.` : t`This is not valid JSON.`);
  const limit = (keyword: string) => {
    const value = props.field.schema[keyword];
    return typeof value === "number" ? value : undefined;
  };
  const change = (event: { currentTarget: { value: string } }) =>
    props.onChange(event.currentTarget.value || undefined);
  // Read once: the controls keep their own text, and swapping one while it is typed in would lose the focus.
  const first = untrack(() => props.draft) ?? "";
  const isLong = () =>
    props.field.kind === "json" || first.includes("\n") || LONG_TEXT.test(props.field.name);

  return (
    <Show when={props.field.kind !== "choices"} fallback={<Checkboxes {...props} label={label()} />}>
      <Field label={label()} hint={props.field.hint} error={error()}>
        <Switch>
          <Match when={props.field.kind === "choice"}>
            <select onChange={change}>
              <option value="">{props.field.required ? t`Choose…` : t`Not set`}</option>
              <For each={props.field.choices}>
                {(choice) => (
                  <option value={choice.json} selected={choice.json === first}>
                    {choice.label}
                  </option>
                )}
              </For>
            </select>
          </Match>
          <Match when={props.field.kind === "number" || props.field.kind === "integer"}>
            <input
              type="number"
              step={props.field.kind === "integer" ? 1 : "any"}
              min={limit("minimum")}
              max={limit("maximum")}
              defaultValue={first}
              onInput={change}
            />
          </Match>
          <Match when={isLong()}>
            <textarea
              class="mono growing"
              spellcheck="false"
              placeholder={props.field.kind === "json" ? jsonPlaceholder(props.field) : undefined}
              defaultValue={first}
              onInput={change}
            />
          </Match>
          <Match when={props.field.kind === "text"}>
            <input
              type={INPUT_TYPES.get(String(props.field.schema.format)) ?? "text"}
              autocomplete="off"
              minlength={limit("minLength")}
              defaultValue={first}
              onInput={change}
            />
          </Match>
        </Switch>
      </Field>
    </Show>
  );
}

function Checkboxes(props: ControlProps & { label: string }) {
  const chosen = () =>
    ((parseJson(props.draft ?? "") ?? []) as unknown[]).map((value) => JSON.stringify(value));
  function toggle(json: string, checked: boolean) {
    const next = checked ? [...chosen(), json] : chosen().filter((other) => other !== json);
    props.onChange(next.length > 0 ? `[${next.join(",")}]` : undefined);
  }
  return (
    <fieldset class="schema-choices">
      <legend>{props.label}</legend>
      <div class="row wrap">
        <For each={props.field.choices}>
          {(choice) => (
            <label class="row">
              <input
                type="checkbox"
                checked={chosen().includes(choice.json)}
                onChange={(event) => toggle(choice.json, event.currentTarget.checked)}
              />
              {choice.label}
            </label>
          )}
        </For>
      </div>
      {props.field.hint && <p class="hint">{props.field.hint}</p>}
    </fieldset>
  );
}

function jsonPlaceholder({ schema }: FormField): string {
  return schema.type === "array" ? "JSON: [ … ]" : schema.type === "object" ? "JSON: { … }" : "JSON";
}
