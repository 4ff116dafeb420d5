import { expect, test } from "vitest";
import { findMatches } from "../../../src/ui/inspector/find-matches.ts";

test("a query is text in any case, and is marked where it stands", () => {
  expect(findMatches([{ label: "user", text: "İ costs $5 (NET)" }], "$5 (net").excerpts).toEqual([
    { label: "user", before: "İ costs ", marked: "$5 (NET", after: ")" },
  ]);
});

test("every match is counted, and only the first hundred are quoted", () => {
  const { count, excerpts } = findMatches([{ label: "", text: "ab".repeat(5000) }], "a");
  expect([count, excerpts.length]).toEqual([5000, 100]);
});
