import fc from "fast-check";
import { expect, test } from "vitest";
import { sortedJson } from "../../src/agent/json.ts";
import { closingQuote, JsonScanner, objectEnd } from "../../src/agent/json-scanner.ts";

const trickyText = fc.string({ unit: fc.constantFrom(...`"'\\{}[]\na`.split("")) });
const objectText = fc
  .dictionary(trickyText, fc.oneof(trickyText, fc.jsonValue()))
  .map((value) => JSON.stringify(value));

test("a string ends at its own quote, whatever it holds", () => {
  fc.assert(
    fc.property(trickyText, (text) => {
      const json = JSON.stringify(text);
      expect(closingQuote(`${json}"`, 0)).toBe(json.length - 1);
      expect(closingQuote(json.slice(0, -1), 0)).toBe(-1);
    }),
  );
});

test("an object ends at its last character and no sooner, read whole or a character at a time", () => {
  fc.assert(
    fc.property(objectText, (json) => {
      expect(objectEnd(`${json}}`, 0)).toBe(json.length);
      expect(objectEnd(json.slice(0, -1), 0)).toBe(-1);
      const scanner = new JsonScanner();
      const closings = json.split("").map((character) => (scanner.push(character), scanner.closed));
      expect(closings.indexOf(true)).toBe(json.length - 1);
    }),
  );
});

test("a line break ends a string only on request", () => {
  const scanners = [new JsonScanner(), new JsonScanner({ oneLineStrings: true })];
  for (const scanner of scanners) scanner.push('{"a": "b\n}');
  expect(scanners.map(({ closed }) => closed)).toEqual([false, true]);
});

test("the order of keys does not count at any depth, and the order of items does", () => {
  expect(sortedJson({ b: [{ y: 1, x: 2 }], a: null })).toBe(sortedJson({ a: null, b: [{ x: 2, y: 1 }] }));
  expect(sortedJson([1, 2])).not.toBe(sortedJson([2, 1]));
});
