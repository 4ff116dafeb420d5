import { createSignal } from "solid-js";
import type { JsonObject } from "../../agent/json.ts";
import { t } from "../i18n/index.ts";
import { Field } from "../kit/field.tsx";
import { reportFailure } from "../kit/toast.ts";
import { type Entry, type Range, readJsonObject, readNumber } from "./read-entry.ts";

interface EntryProps<Value> {
  label: string;
  hint?: string;
  placeholder?: string;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

/** Text that becomes a setting when its field is left. Text that cannot is kept, with the reason. */
function createEntry<Value>(
  read: (text: string) => Entry<Value> | Promise<Entry<Value>>,
  apply: (value: Value | undefined) => void,
) {
  const [draft, setDraft] = createSignal<string>();
  const [error, setError] = createSignal<string>();

  async function commit(text: string): Promise<void> {
    const entry = await read(text);
    if ("error" in entry) return void setError(entry.error);
    apply(entry.value);
    setDraft((typed) => (typed === text ? undefined : typed));
  }

  return {
    draft,
    error: () => error() && t`Not applied. ${error() ?? ""}`,
    edit(text: string): void {
      setDraft(text);
      setError(undefined);
    },
    commit: (text: string): void => void commit(text).catch(reportFailure),
  };
}

export function NumberField(props: EntryProps<number> & Range) {
  const entry = createEntry(
    (text) => readNumber(text, props),
    (value) => props.onChange(value),
  );
  return (
    <Field label={props.label} hint={props.hint} error={entry.error()}>
      <input
        class="numeric"
        inputmode={props.whole ? "numeric" : "decimal"}
        autocomplete="off"
        placeholder={props.placeholder ?? t`Not sent`}
        value={entry.draft() ?? String(props.value ?? "")}
        onInput={(event) => entry.edit(event.currentTarget.value)}
        onChange={(event) => entry.commit(event.currentTarget.value)}
      />
    </Field>
  );
}

export function JsonField(
  props: EntryProps<JsonObject> & { findProblem?: (value: JsonObject) => Promise<string | undefined> },
) {
  const entry = createEntry<JsonObject>(
    async (text) => {
      const read = readJsonObject(text);
      const problem = "value" in read && read.value && (await props.findProblem?.(read.value));
      return problem ? { error: problem } : read;
    },
    (value) => props.onChange(value),
  );
  return (
    <Field label={props.label} hint={props.hint} error={entry.error()}>
      <textarea
        class="mono"
        spellcheck="false"
        placeholder={props.placeholder}
        value={entry.draft() ?? (props.value ? JSON.stringify(props.value, null, 2) : "")}
        onInput={(event) => entry.edit(event.currentTarget.value)}
        onChange={(event) => entry.commit(event.currentTarget.value)}
      />
    </Field>
  );
}
