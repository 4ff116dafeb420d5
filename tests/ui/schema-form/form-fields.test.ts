import { expect, test } from "vitest";
import { defaultsOf, draftsOf, fieldsOf, valueOf } from "../../../src/ui/schema-form/form-fields.ts";

const fields =
  fieldsOf({
    type: "object",
    required: ["city"],
    $defs: { Unit: { title: "Unit", enum: ["c", "f"] }, Loop: { $ref: "#/$defs/Loop" } },
    properties: {
      city: { type: "string", minLength: 1 },
      days: { anyOf: [{ type: "integer" }, { type: "null" }], default: 3 },
      unit: { $ref: "#/$defs/Unit" },
      exact: { type: "boolean" },
      tags: { type: "array", items: { oneOf: [{ const: 1, title: "One" }, { const: "1" }] } },
      area: { type: "object" },
      loop: { $ref: "#/$defs/Loop" },
    },
  }) ?? [];

test("each property gets the control that fits it", () => {
  expect(fields.map(({ label, kind }) => `${label} ${kind}`).join()).toBe(
    "city text,days integer,unit choice,exact choice,tags choices,area json,loop json",
  );
  expect(defaultsOf(fields)).toEqual({ days: 3 });
});

test("a value goes through the controls unchanged", () => {
  const value = { city: "42", days: 0, unit: "f", exact: false, tags: [1, "1"], area: { n: [null] } };
  expect(valueOf(fields, draftsOf(fields, value) ?? new Map())).toEqual({ value, problems: new Map() });
});

test.each([{ city: 1 }, { unit: "k" }, { other: 1 }, []])("the controls decline to hold %j", (value) => {
  expect(draftsOf(fields, value)).toBeUndefined();
});

test("a missing or unreadable field is named", () => {
  const { problems } = valueOf(fields, new Map([["area", "{"]]));
  expect(Object.fromEntries(problems)).toEqual({ city: "missing", area: "not-json" });
});

test("a schema that takes arguments without naming them has no form", () => {
  expect(fieldsOf({ type: "object", additionalProperties: true })).toBeUndefined();
  expect(fieldsOf({ type: "object" })).toEqual([]);
});

test("a required text may be empty, unless its schema says otherwise", () => {
  const properties = { note: { type: "string" }, name: { type: "string", minLength: 1 } };
  const { value, problems } = valueOf(fieldsOf({ required: ["note", "name"], properties }) ?? [], new Map());
  expect([value, Object.fromEntries(problems)]).toEqual([{ note: "" }, { name: "missing" }]);
});

test.each([
  [{ type: "array", items: { enum: [1, 2] }, maxItems: 1 }, "[1,2]", "too-many"],
  [{ type: "array", items: { enum: [1, 2] }, minItems: 2 }, "[1]", "too-few"],
  [{ type: "integer" }, "12345678901234567891", "inexact"],
])("%j does not send %s", (n, draft, problem) => {
  const { problems } = valueOf(fieldsOf({ properties: { n } }) ?? [], new Map([["n", draft]]));
  expect(problems.get("n")).toBe(problem);
});

test("a percent-encoded reference gives the field of its definition", () => {
  const fieldWith = ($ref, name) =>
    fieldsOf({ properties: { size: { $ref } }, $defs: { [name]: { type: "integer" } } });
  expect(fieldWith("#/$defs/Size%3Ccm%3E", "Size<cm>")).toEqual(fieldWith("#/$defs/Size", "Size"));
});
