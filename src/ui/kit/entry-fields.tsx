import { createMemo, createSignal, createUniqueId, onSettled, untrack } from "solid-js";
import type { JsonObject } from "../../agent/json.ts";
import { t } from "../i18n/index.ts";
import { type Draft, draftOf, neverStored } from "./draft.ts";
import { TextArea, TextField } from "./field.tsx";
import { type Entry, type Range, readJsonObject, readNumber } from "./read-entry.ts";
import { reportFailure } from "./toast.ts";

interface EntryProps<Value> {
  label: string;
  hint?: string;
  placeholder?: string;
  value: Value | undefined;
  /** Read once. Without it, text that has not been applied goes with the field. */
  draft?: Draft<TypedEntry>;
  onChange: (value: Value | undefined) => void;
}

/** `over` is the value at the time of typing. While the value is another, the typed text is set aside. */
export interface TypedEntry {
  text: string;
  over: string;
}

/** Applies a field's text when the field is left. Text that is not valid stays, with the reason. */
function createEntry<Value>(
  props: EntryProps<Value>,
  read: (text: string) => Entry<Value> | Promise<Entry<Value>>,
) {
  const ownName = createUniqueId();
  const draft = untrack(() => props.draft) ?? draftOf<TypedEntry>(["field", ownName], neverStored);
  const [error, setError] = createSignal<string>();
  const written = createMemo(() => (props.value === undefined ? "" : JSON.stringify(props.value, null, 2)));
  const typed = () => (draft.value()?.over === written() ? draft.value() : undefined);

  function commit(): void {
    const entered = typed();
    if (!entered) return;
    const apply = (entry: Entry<Value>) => {
      if (draft.value() !== entered) return;
      if ("error" in entry) return void setError(entry.error);
      props.onChange(entry.value);
      draft.discard();
    };
    // At once where it can be, since what took the focus may be about to open another conversation.
    const entry = read(entered.text);
    if (entry instanceof Promise) entry.then(apply, reportFailure);
    else apply(entry);
  }
  // Text from before a reload is applied, or says why it is not.
  onSettled(() => queueMicrotask(commit));

  return {
    text: () => typed()?.text ?? written(),
    error: () => typed() && error() && t`Not applied. ${error() ?? ""}`,
    edit(text: string): void {
      setError(undefined);
      draft.set({ text, over: written() });
    },
    commit,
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
      onChange={entry.commit}
      onBlur={entry.commit}
    />
  );
}

export function JsonField(
  props: EntryProps<JsonObject> & { findProblem?: (value: JsonObject) => Promise<string | undefined> },
) {
  const entry = createEntry(props, (text) => {
    const read = readJsonObject(text);
    const finding = "value" in read && read.value && props.findProblem?.(read.value);
    return finding ? finding.then((problem) => (problem ? { error: problem } : read)) : read;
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
      onBlur={entry.commit}
    />
  );
}
