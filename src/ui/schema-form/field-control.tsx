import { createEffect, For, Match, Show, Switch, untrack } from "solid-js";
import { parseJson } from "../../worker/client.ts";
import { sentenceGap, t } from "../i18n/index.ts";
import { Field } from "../kit/field.tsx";
import { type FieldProblem, type FormField, limitOf } from "./form-fields.ts";
import { withLineEndings } from "./line-endings.ts";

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
const LONG_TEXT = /^(?:js|python)?_?code|content|diff|text|body|source|script|prompt|sql/i;

const PROBLEMS: Record<FieldProblem, (field: FormField) => string> = {
  missing: () => t`Fill this in.`,
  "not-json": () => t`This is not valid JSON.`,
  inexact: () => t`This number has too many digits to be sent exactly.`,
  "too-few": (field) => t`Choose at least ${limitOf(field, "minItems") ?? 0}.`,
  "too-many": (field) => t`Choose at most ${limitOf(field, "maxItems") ?? 0}.`,
};

export function FieldControl(props: ControlProps) {
  const label = () => (props.field.required ? props.field.label : t`${props.field.label} (optional)`);
  const limit = (keyword: string) => limitOf(props.field, keyword);
  const error = () => props.problem && PROBLEMS[props.problem](props.field);
  const change = (event: { currentTarget: { value: string } }) =>
    props.onChange(withLineEndings(event.currentTarget.value, first) || undefined);
  let control: { value: string } | undefined;
  const hold = (element: { value: string }) => void (control = element);
  // A draft can go while its field is on show, as when another tab sends it.
  createEffect(
    () => (props.draft ?? "").replace(/\r\n?/g, "\n"),
    (text) => {
      if (control && control.value !== text) control.value = text;
    },
  );
  // Read once: the controls keep their own text, and swapping one while it is typed in would lose the focus.
  const first = untrack(() => props.draft) ?? "";
  const isLong = () =>
    props.field.kind === "json" || /[\r\n]/.test(first) || LONG_TEXT.test(props.field.name);

  return (
    <Show
      when={props.field.kind !== "choices"}
      fallback={<Checkboxes {...props} label={label()} error={error()} />}
    >
      <Field label={label()} hint={props.field.hint} error={error()}>
        <Switch>
          <Match when={props.field.kind === "choice"}>
            <select ref={hold} onChange={change}>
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
              ref={hold}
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
              ref={hold}
              class="mono growing"
              spellcheck="false"
              placeholder={props.field.kind === "json" ? jsonPlaceholder(props.field) : undefined}
              defaultValue={first}
              onInput={change}
            />
          </Match>
          <Match when={props.field.kind === "text"}>
            <input
              ref={hold}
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

function Checkboxes(props: ControlProps & { label: string; error: string | undefined }) {
  const chosen = () =>
    ((parseJson(props.draft ?? "") ?? []) as unknown[]).map((value) => JSON.stringify(value));
  function toggle(json: string, checked: boolean) {
    const next = checked ? [...chosen(), json] : chosen().filter((other) => other !== json);
    // Left out, the field would stand for its default, which is what the user has just unticked.
    const saysNone = props.field.schema.default !== undefined && !limitOf(props.field, "minItems");
    props.onChange(next.length > 0 || saysNone ? `[${next.join(",")}]` : undefined);
  }
  const isFull = () => chosen().length >= (limitOf(props.field, "maxItems") ?? Infinity);
  const limits = () =>
    [
      limitOf(props.field, "minItems") && PROBLEMS["too-few"](props.field),
      limitOf(props.field, "maxItems") !== undefined && PROBLEMS["too-many"](props.field),
    ]
      .filter(Boolean)
      .join(sentenceGap());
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
                disabled={isFull() && !chosen().includes(choice.json)}
                onChange={(event) => toggle(choice.json, event.currentTarget.checked)}
              />
              {choice.label}
            </label>
          )}
        </For>
      </div>
      {props.field.hint && <p class="hint">{props.field.hint}</p>}
      <Show when={props.error} fallback={limits() && <p class="hint">{limits()}</p>}>
        <p class="field-error" role="alert">
          {props.error}
        </p>
      </Show>
    </fieldset>
  );
}

function jsonPlaceholder({ schema }: FormField): string {
  return schema.type === "array" ? "JSON: [ … ]" : schema.type === "object" ? "JSON: { … }" : "JSON";
}
