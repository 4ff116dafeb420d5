import { expect, test } from "vitest";
import { schemaProblem } from "../../src/agent/schema-problem.ts";

const referring = ($ref: string, name: string) => ({
  type: "object",
  properties: { item: { $ref } },
  $defs: { [name]: { type: "string" } },
});

test.each([
  ["#/$defs/Page%3CUser%3E", "Page<User>"],
  ["#/$defs/a~1b", "a/b"],
  ["#/$defs/100%", "100%"],
])("the reference %s finds its definition", ($ref, name) => {
  expect(schemaProblem(referring($ref, name))).toBeUndefined();
  expect(schemaProblem(referring($ref, "other"))).toBeDefined();
});
