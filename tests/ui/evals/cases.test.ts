import { expect, test, vi } from "vitest";
import type { Case } from "../../../src/evals/suite.ts";
import { findMismatch } from "../../../src/evals/match.ts";
import { caseOfDraft, draftOf, withPatterns } from "../../../src/ui/evals/case-draft.ts";
import { readQuestions } from "../../../src/ui/evals/read-questions.ts";

vi.mock("../../../src/worker/client.ts", async () => ({
  ...(await import("../../../src/agent/json.ts")),
  ...(await import("../../../src/agent/tool.ts")),
}));

test.each([
  ["Open it", { question: "Open it" }],
  ["Open it -> Read_File ", { question: "Open it", tool: "files/read_file" }],
  ["a -> b? → files/read_file", { question: "a -> b?", tool: "files/read_file" }],
  ['"Say ""hi"" -> x"\tno call\tremark', { question: 'Say "hi" -> x', tool: null }],
  ["Open it -> raed_file", { question: "Open it", unknown: "raed_file" }],
  ["Is x => y a function?", { question: "Is x => y a function?" }],
])("the pasted line %j is read", (line, row) => {
  expect(readQuestions(`\r\n${line}\r\n `, [{ name: "read_file", server: "files" }])).toEqual([row]);
});

test("a quoted cell of spaces is no question", () => {
  expect(readQuestions('" "\tnone', [])).toEqual([]);
});

const FULL: Case = {
  id: "a",
  tags: ["x"],
  labelledBy: "granite",
  systemPrompt: "Be brief.",
  messages: [{ role: "user", content: "Move it" }],
  results: [{ name: "move", output: "Moved." }],
  expect: {
    calls: [
      { name: "move", arguments: { from: { $pattern: "^/" }, to: { $pattern: "b", $optional: true } } },
    ],
    ordered: true,
    forbidden: ["copy"],
    contains: ["two\nlines"],
    lacks: ["sorry\nbut"],
  },
};

test("editing a case's question keeps everything else", () => {
  const edited = caseOfDraft({ ...draftOf(FULL), question: "Shift it" });
  expect(edited).toEqual({ ...FULL, messages: [{ role: "user", content: "Shift it" }] });
});

test("a pattern for one value leaves the other arguments free", () => {
  const calls = [
    withPatterns({ name: "move", argumentsText: "" }, [{ parameter: "to", pattern: "^b" }], ["from", "to"]),
  ];
  const expected = caseOfDraft({ ...draftOf(FULL), calls }).expect.calls?.[0]?.arguments;
  const fits = (input: object) => findMismatch(expected, input, "exact") === undefined;
  expect([{ from: "a", to: "bc" }, { to: "b" }, { to: "a" }].map(fits)).toEqual([true, true, false]);
});
