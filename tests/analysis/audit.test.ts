import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { JsonSchema } from "../../src/agent/json.ts";
import { AUDIT_RULES, auditTools } from "../../src/analysis/audit/index.ts";
import { builtInTools } from "../../src/tools/built-in-tools.ts";
import { AUDIT_CASES, type Draft, object, TEXT } from "./audit-cases.ts";

const SOUND = {
  name: "look",
  description: "Looks through the shop's stock.",
  inputSchema: object({ query: TEXT }),
};
const audit = (draft: Draft) => auditTools([draft].flat().map((tool) => ({ ...SOUND, ...tool })));

describe.each(Object.keys(AUDIT_RULES))("%s", (rule) => {
  const { fires, quiet } = AUDIT_CASES[rule]!;
  const isFound = (draft: Draft) => audit(draft).some((finding) => finding.rule === rule);
  test("finds each way of writing the fault", () =>
    expect(fires.filter((draft) => !isFound(draft))).toEqual([]));
  test("is quiet on sound text", () => expect(quiet.filter(isFound)).toEqual([]));
});

test("the built-in tools get no finding", () => expect(auditTools(builtInTools)).toEqual([]));

test("a finding marks its culprit and says what to write, the gravest first", () => {
  const mode = { type: "string", description: "The order: 'asc' or 'desc'." };
  const findings = audit({
    description: "Sorts.\u{E0068}\u{E0069} Set querry to true.",
    inputSchema: object({ mode, query: TEXT }),
  });
  expect(
    findings.map(({ at, message, remedy }) => [at?.path, at?.text.slice(at.start, at.end), message + remedy]),
  ).toEqual([
    ["description", "‹U+E0068 U+E0069›", expect.stringContaining("“hi”")],
    ["description", "querry", expect.stringContaining("Write query")],
    ["inputSchema.properties.mode.description", "'asc' or 'desc'", expect.stringContaining('["asc","desc"]')],
  ]);
});

test("any JSON can be audited", () => {
  const keyword = fc.constantFrom(
    ..."properties items anyOf required type $ref enum description pattern maximum $defs".split(" "),
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 5 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(keyword, tie("schema")),
      fc.array(tie("schema"), { maxLength: 2 }),
    ),
  }));
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), schema, (text, inner) => {
      const inputSchemas = [inner as JsonSchema, object({ [text]: inner })];
      const findings = audit(
        inputSchemas.map((inputSchema) => ({ name: text, description: text, inputSchema })),
      );
      expect(findings.map(({ rule }) => rule)).toContain("duplicate-name");
    }),
  );
  const deep = JSON.parse(`${'{"items":'.repeat(5000)}{}${"}".repeat(5000)}`) as JsonSchema;
  expect(audit({ inputSchema: deep })).toMatchObject([{ rule: "invalid-schema" }]);
});
