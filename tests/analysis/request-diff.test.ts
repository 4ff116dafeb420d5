import { expect, test } from "vitest";
import { diffRequests } from "../../src/analysis/request-diff.ts";

const rules = Array.from({ length: 20 }, (_, index) => `Rule ${index}.`).join("\n");
const body = (contents: string[], fields: object = {}) =>
  JSON.stringify({
    messages: contents.map((content, index) => ({ role: index ? "user" : "system", content })),
    ...fields,
  });
const tools = (description: string) => ({
  tools: [{ type: "function", function: { name: "f", description } }],
});

test("a prompt that only grew keeps all of the previous one as its prefix", () => {
  const before = body([rules, "雨"]);
  const diff = diffRequests(before, body([rules, "雨", "More"]), 1000);
  expect(diff).toMatchObject({ appendOnly: true, prefix: { messages: 2, ofMessages: 3, ofTokens: 1000 } });
  expect(diff?.prefix.tokens).toBeGreaterThan(950);
  expect(diff?.identicalBytes).toBe(Buffer.byteLength(before) - "]}".length);
  expect(diff?.changes).toEqual([
    { kind: "added", part: "message", label: "user", lines: [{ kind: "added", text: "More" }] },
  ]);
});

test("an edited system prompt shows its changed line, and the prefix ends there", () => {
  const diff = diffRequests(body([rules, "Hi"]), body([rules.replace("Rule 10.", "Law."), "Hi"]))!;
  expect(diff.changes[0]?.lines.map((line) => line.kind)).toEqual([
    "gap",
    "same",
    "removed",
    "added",
    "same",
    "gap",
  ]);
  expect(diff).toMatchObject({ appendOnly: false, prefix: { messages: 0 } });
  expect(diff.prefix.tokens / diff.prefix.ofTokens).toBeCloseTo(0.5, 1);
});

test("a changed tool leaves no prefix, and a changed option all of it", () => {
  expect(diffRequests(body([rules], tools("Old")), body([rules], tools("New")))).toMatchObject({
    changes: [{ kind: "changed", part: "tool", label: "f" }],
    prefix: { tokens: 0 },
  });
  expect(diffRequests(body([rules], { seed: 1 }), body([rules]))).toMatchObject({
    changes: [{ kind: "removed", part: "option", label: "seed" }],
    appendOnly: true,
  });
  expect(diffRequests("<html>", body([]))).toBeUndefined();
});
