import { expect, test } from "vitest";
import { editOf, withEdits, withoutCredentials } from "../../../src/ui/schema-form/form-draft.ts";
import { fieldsOf } from "../../../src/ui/schema-form/form-fields.ts";

const text = { type: "string" };

test("edits outlast a change of schema, unless their control has changed", () => {
  const [city, unit, note] = fieldsOf({ properties: { city: text, unit: { enum: ["C"] }, note: text } });
  const edits = [editOf(city, "Oslo"), editOf(unit, '"C"'), editOf(note, undefined)];
  const now = fieldsOf({
    properties: { city: { ...text, title: "Town" }, unit: { enum: ["K"] }, note: text },
  });
  expect([...withEdits(new Map([["note", "default"]]), now, edits)]).toEqual([["city", "Oslo"]]);
});

test("nothing that is named like a credential is stored", () => {
  const fields = fieldsOf({
    properties: { max_tokens: text, apiKey: text, word: { ...text, format: "password" }, headers: {} },
  });
  const typed = ["9", "sk-1", "open sesame", '{"Authorization": "Bearer x"}'];
  const edits = fields.map((field, index) => editOf(field, typed[index]));
  expect(withoutCredentials({ edits }, fields)).toEqual({ edits: [edits[0]] });
  expect(withoutCredentials({ json: '{"word": "open' }, fields)).toBeUndefined();
  expect(withoutCredentials({ json: '{"max_tokens": 9' }, fields)).toEqual({ json: '{"max_tokens": 9' });
});
