import { expect, test } from "vitest";
import { nextProblem, totalsOf } from "../../../src/ui/overview/rows.ts";
import type { TurnRow } from "../../../src/worker/overview/views.ts";

function row(number: number, fields: Partial<TurnRow> = {}): TurnRow {
  const tokens = { inputTokens: 100, outputTokens: 10, estimated: false };
  const rest = { calls: [], text: "", findings: [], isProblem: false };
  return { messageId: `m${number}`, number, outcome: "answered", tokens, ...rest, ...fields };
}

test.each([
  [undefined, 1, 2],
  [2, 1, 4],
  [4, 1, 2],
  [3, -1, 2],
  [2, -1, 4],
  [undefined, -1, 4],
] as const)("from turn %s, a step of %d leads to the problem at %d", (from, step, expected) => {
  const rows = [1, 2, 3, 4, 5].map((number) => row(number, { isProblem: number % 2 === 0 }));
  expect(nextProblem(rows, from, step)?.number).toBe(expected);
});

test("the totals leave out a refused request, and a turn that is silent on the cache is no miss", () => {
  const totals = totalsOf([
    row(1),
    row(2, { tokens: { inputTokens: 200, outputTokens: 5, cacheReadTokens: 150, estimated: false } }),
    row(3, { outcome: "request-failed", tokens: { inputTokens: 900, outputTokens: 0, estimated: true } }),
  ]);
  expect(totals).toMatchObject({
    tokens: { inputTokens: 300, outputTokens: 15, estimated: false },
    cachedShare: 0.75,
    time: undefined,
  });
});
