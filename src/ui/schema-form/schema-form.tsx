import type { JSX } from "@solidjs/web";
import { createEffect, createMemo, createSignal, For, Show, untrack } from "solid-js";
import type { JsonObject, JsonSchema } from "../../agent/json.ts";
import { isJsonObject, parseJson, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { type DraftName, draftOf } from "../kit/draft.ts";
import { TextArea } from "../kit/field.tsx";
import { reportFailure } from "../kit/toast.ts";
import { FieldControl } from "./field-control.tsx";
import { editOf, type FormDraft, withEdits, withoutCredentials } from "./form-draft.ts";
import { defaultsOf, draftsOf, fieldsOf, type FormField, valueOf } from "./form-fields.ts";
import "./schema-form.css";

interface SchemaFormProps {
  schema: JsonSchema;
  /** Where what is typed is kept. The form's owner discards it. */
  draft: DraftName;
  /** Read once. Without it, the form starts with the schema's defaults. */
  initial?: unknown;
  submitLabel: string;
  busy?: boolean;
  /** Submits only what fits the schema. Otherwise, through the JSON view, it may be any object. */
  isChecked?: boolean;
  /** Hears what the form would send, at first and after each change; `undefined` while it would send nothing. */
  onValue?: (value: JsonObject | undefined) => void;
  /** Gets plain data. */
  onSubmit: (value: JsonObject) => void;
  /** More buttons, after the one that submits. */
  children?: JSX.Element;
}

/** A form for an object's schema, with raw JSON for whatever its controls cannot express. */
export default function SchemaForm(props: SchemaFormProps) {
  // An equal schema often arrives as a new object, which must not empty the form.
  const schemaText = createMemo(() => JSON.stringify(props.schema));
  return (
    <Show when={schemaText()} keyed>
      {(text) => <Form {...props} fields={fieldsOf(JSON.parse(text) as JsonSchema)} />}
    </Show>
  );
}

function Form(props: SchemaFormProps & { fields: FormField[] | undefined }) {
  const fields = untrack(() => props.fields);
  const start = untrack(() => props.initial) ?? defaultsOf(fields ?? []);
  const startDrafts = fields && draftsOf(fields, start);
  const kept = createMemo(() =>
    draftOf<FormDraft>(props.draft, (all) => withoutCredentials(all, fields ?? [])),
  );
  const typed = () =>
    kept().value() ?? (startDrafts ? { edits: [] } : { json: JSON.stringify(start, null, 2) });
  const edits = () => {
    const now = typed();
    return "edits" in now ? now.edits : [];
  };
  const json = () => {
    const now = typed();
    return "json" in now ? now.json : fields ? undefined : "{}";
  };
  const setJson = (text: string) => kept().set({ json: text });
  const drafts = createMemo(() => withEdits(startDrafts ?? new Map(), fields ?? [], edits()));
  const [jsonError, setJsonError] = createSignal<string>();
  const [tried, setTried] = createSignal(false);
  const read = createMemo(() => valueOf(fields ?? [], drafts()));

  /** As JSON, so that an equal value is no change. */
  const sendable = createMemo(() => {
    const text = json();
    const value = text === undefined ? read().problems.size === 0 && read().value : parseJson(text);
    return isJsonObject(value) ? JSON.stringify(value) : undefined;
  });
  const [misfit, setMisfit] = createSignal<{ of: string; problem: string }>();
  createEffect(
    () => ({ text: sendable(), onValue: props.onValue }),
    ({ text, onValue }) => onValue?.(text === undefined ? undefined : (JSON.parse(text) as JsonObject)),
  );

  async function submit() {
    const text = sendable();
    setTried(true);
    if (text === undefined)
      return void setJsonError(json() === undefined ? undefined : t`This is not a JSON object.`);
    const value = JSON.parse(text) as JsonObject;
    const problem = props.isChecked && (await worker.tools.problemsOf(props.schema, value));
    if (problem) setMisfit({ of: text, problem });
    else props.onSubmit(value);
  }

  function switchView() {
    const text = json();
    if (text === undefined) {
      // Text that is not JSON yet would be lost on the way.
      if ([...read().problems.values()].includes("not-json")) setTried(true);
      else setJson(JSON.stringify(read().value, null, 2));
      return;
    }
    const next = fields && draftsOf(fields, parseJson(text));
    if (!next) return void setJsonError(t`The form cannot hold this value. Go on in JSON.`);
    kept().set({ edits: fields.map((field) => editOf(field, next.get(field.name))) });
  }

  function change(field: FormField, text: string | undefined) {
    kept().set({ edits: [...edits().filter(({ name }) => name !== field.name), editOf(field, text)] });
  }

  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit().catch(reportFailure);
      }}
    >
      <Show
        when={json() === undefined}
        fallback={
          <TextArea
            label="JSON"
            error={jsonError()}
            class="mono growing"
            spellcheck="false"
            value={json()}
            onText={(text) => {
              setJson(text);
              setJsonError(undefined);
            }}
          />
        }
      >
        <For each={fields}>
          {(field) => (
            <FieldControl
              field={field}
              draft={drafts().get(field.name)}
              problem={tried() ? read().problems.get(field.name) : undefined}
              onChange={(draft) => change(field, draft)}
            />
          )}
        </For>
      </Show>
      <Show when={misfit()?.of === sendable() && misfit()}>
        {(found) => (
          <Callout tone="danger" role="alert">
            <p>
              <strong>{t`Nothing was sent, since this does not fit the schema.`}</strong> {found().problem}
            </p>
          </Callout>
        )}
      </Show>
      <div class="row wrap">
        <Button type="submit" variant="primary" busy={props.busy}>
          {props.submitLabel}
        </Button>
        {props.children}
        <Show when={fields}>
          <Button small variant="ghost" class="at-end" onClick={switchView}>
            {json() === undefined ? t`Edit as JSON` : t`Edit as a form`}
          </Button>
        </Show>
      </div>
    </form>
  );
}
