import fc from "fast-check";
import { expect, test } from "vitest";
import type { Piece } from "../../src/wire/exchange.ts";
import { HistoryDiff } from "../../src/wire/history-diff.ts";
import { splitBody } from "../../src/wire/pieces.ts";

function record() {
  const pieces = new Map<string, Piece>();
  const counter = { lookups: 0 };
  const diff = new HistoryDiff((id) => (counter.lookups++, pieces.get(id)));
  const add = (body: string) => {
    const split = splitBody(body);
    for (const piece of split.pieces) pieces.set(piece.id, piece);
    return split.bodyId;
  };
  return { pieces, counter, diff, add };
}

const tricky = fc.constantFrom('"', "\\", "]}", ',{"role"', '"messages":[', "plain words ".repeat(90));
const content = fc.array(tricky, { maxLength: 6 }).map((bits) => bits.join(""));
const entry = fc.oneof(
  content.map((text) => ({ role: "user", content: [{ text }] })),
  content.map((output) => ({ type: "function_call_output", output })),
);

test("the differences are those of the parsed lists, wherever the pieces are cut", () => {
  fc.assert(
    fc.property(
      fc.array(entry, { maxLength: 60, size: "max" }),
      fc.array(fc.tuple(fc.nat(70), fc.nat(2), fc.array(entry, { maxLength: 2 })), { maxLength: 3 }),
      fc.tuple(content, content),
      fc.constantFrom("messages", "input"),
      (before, edits, systems, field) => {
        const after = edits.reduce((list, [at, gone, added]) => list.toSpliced(at, gone, ...added), before);
        const { diff, add } = record();
        const [old, next] = [before, after].map((list, at) =>
          add(JSON.stringify({ system: systems[at], tools: [{ input: [1] }], [field]: list, stop: ["a"] })),
        );
        const texts = before.map((it) => JSON.stringify(it));
        const expected = texts
          .map((text, at) => ({ field, before: text, after: JSON.stringify(after[at]), at }))
          .filter((pair) => pair.before !== pair.after);
        const found = [];
        for (const { rest, ...pair } of diff.differences(old!, next!)) found.push({ ...pair, rest: rest() });
        expect(found).toEqual(
          expected.map(({ at, ...pair }) => ({ ...pair, rest: texts.slice(at).join().length })),
        );
      },
    ),
  );
});

test("a request that adds to a long history is compared without reading that", () => {
  const { diff, add, counter } = record();
  const messages = Array.from({ length: 3002 }, (_, at) => ({
    role: "user",
    content: `This is message ${at}.`,
  }));
  const [a, b, c] = [3000, 3001, 3002].map((length) =>
    add(JSON.stringify({ request: length, messages: messages.slice(0, length) })),
  );
  expect([...diff.differences(a!, b!)]).toEqual([]);
  counter.lookups = 0;
  expect([...diff.differences(b!, c!)]).toEqual([]);
  expect(counter.lookups).toBeLessThan(300);
});

test.each<[string, Piece[]]>([
  ["is missing", [{ id: "a", parts: ["b"] }]],
  ["holds itself", [{ id: "a", parts: ["a", "a"] }]],
])("a body with a piece that %s is refused", (_, damaged) => {
  const { diff, pieces } = record();
  for (const piece of damaged) pieces.set(piece.id, piece);
  expect(() => [...diff.differences("a", "a")]).toThrow("damaged");
});
