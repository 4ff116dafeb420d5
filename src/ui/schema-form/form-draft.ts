import type { Drafts, FormField } from "./form-fields.ts";

/** What was entered in a field. Without `text`, the field was cleared. */
interface Edit {
  name: string;
  /** The kind of control that took it. */
  control: string;
  text?: string;
}

/** What has been typed into a form: its changed fields, or the text of its JSON view. */
export type FormDraft = { edits: Edit[] } | { json: string };

const CREDENTIAL =
  /passw|passphrase|secret|token(?!s)|credential|authoriz|cookie|(api|access|private)[-_ ]?key|\bkey\b/i;

export function editOf({ name, kind, choices }: FormField, text: string | undefined): Edit {
  return { name, control: [kind, ...choices.map(({ json }) => json)].join(), text };
}

/** A server may come back with another schema. An edit holds only while its field has the same control. */
export function withEdits(start: Drafts, fields: FormField[], edits: Edit[]): Drafts {
  const drafts = new Map(start);
  const controls = new Map(fields.map((field) => [field.name, editOf(field, undefined).control]));
  for (const { name, control, text } of edits) {
    if (controls.get(name) !== control) continue;
    if (text === undefined) drafts.delete(name);
    else drafts.set(name, text);
  }
  return drafts;
}

/** Leaves out whatever is named like a credential, by its field or inside its JSON. */
export function withoutCredentials(draft: FormDraft, fields: FormField[]): FormDraft | undefined {
  const secret = fields
    .filter(({ name, label, schema }) => CREDENTIAL.test([name, label, schema.format].join(" ")))
    .map(({ name }) => name);
  const holdsOne = (json: string) =>
    [...json.matchAll(/"([^"]*)"\s*:/g)].some(
      ([, name = ""]) => CREDENTIAL.test(name) || secret.includes(name),
    );
  if ("json" in draft) return holdsOne(draft.json) ? undefined : draft;
  return { edits: draft.edits.filter(({ name, text = "" }) => !secret.includes(name) && !holdsOne(text)) };
}
