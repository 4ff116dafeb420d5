import { createMemo, createSignal } from "solid-js";
import type { JsonObject } from "../../agent/json.ts";
import { t } from "../i18n/index.ts";
import { TextArea, TextField } from "./field.tsx";
import { type Entry, type Range, readJsonObject, readNumber } from "./read-entry.ts";
import { reportFailure } from "./toast.ts";

interface EntryProps<Value> {
  label: string;
  hint?: string;
  placeholder?: string;
  value: Value | undefined;
  onChange: (value: Value | undefined) => void;
}

/** Applies a field's text when the field is left. Text that is not valid stays, with the reason. */
function createEntry<Value>(
  props: EntryProps<Value>,
  read: (text: string) => Entry<Value> | Promise<Entry<Value>>,
) {
  const write = (value: Value | undefined) => (value === undefined ? "" : JSON.stringify(value, null, 2));
  /** `over` is the value at the time of typing. If the value changes elsewhere, the typed text is dropped. */
  const [typed, setTyped] = createSignal<{ text: string; over: string; error?: string }>();
  const written = createMemo(() => write(props.value));
  const draft = () => (typed()?.over === written() ? typed() : undefined);

  async function commit(text: string): Promise<void> {
    const entry = await read(text);
    const outcome = "error" in entry ? { error: entry.error } : { over: write(entry.value) };
    setTyped((latest) => latest && { ...latest, ...outcome });
    if ("value" in entry) props.onChange(entry.value);
  }

  return {
    text: () => draft()?.text ?? written(),
    error: () => draft()?.error && t`Not applied. ${draft()?.error ?? ""}`,
    edit: (text: string): void => void setTyped({ text, over: written() }),
    commit: (text: string): void => void commit(text).catch(reportFailure),
  };
}

export function NumberField(props: EntryProps<number> & Range) {
  const entry = createEntry(props, (text) => readNumber(text, props));
  return (
    <TextField
      label={props.label}
      hint={props.hint}
      error={entry.error()}
      class="numeric"
      inputmode={props.whole ? "numeric" : "decimal"}
      autocomplete="off"
      placeholder={props.placeholder ?? t`Not sent`}
      value={entry.text()}
      onText={entry.edit}
      onChange={(event) => entry.commit(event.currentTarget.value)}
    />
  );
}

export function JsonField(
  props: EntryProps<JsonObject> & { findProblem?: (value: JsonObject) => Promise<string | undefined> },
) {
  const entry = createEntry(props, async (text) => {
    const read = readJsonObject(text);
    const problem = "value" in read && read.value && (await props.findProblem?.(read.value));
    return problem ? { error: problem } : read;
  });
  return (
    <TextArea
      label={props.label}
      hint={props.hint}
      error={entry.error()}
      class="mono"
      spellcheck="false"
      placeholder={props.placeholder}
      value={entry.text()}
      onText={entry.edit}
      onChange={(event) => entry.commit(event.currentTarget.value)}
    />
  );
}
