import { expect, test } from "vitest";
import { type Range, readJsonObject, readNumber } from "../../../src/ui/kit/read-entry.ts";
import { withPrice } from "../../../src/ui/settings/with-price.ts";

test.each<[string, Range, number | undefined]>([
  ["  ", {}, undefined],
  ["0", { min: 0 }, 0],
  [".5", {}, 0.5],
  ["0,7", {}, 0.7],
  ["０。７", {}, 0.7],
  ["128,000", { whole: true }, 128_000],
  ["-1", { whole: true }, -1],
])("%j in %o is %s", (text, range, value) => expect(readNumber(text, range)).toEqual({ value }));

test.each<[string, Range, string]>([
  ["warm", {}, "Enter a number."],
  ["0x10", {}, "Enter a number."],
  ["1e999", {}, "Enter a number."],
  ["1.5", { whole: true }, "Enter a whole number."],
  ["0", { min: 1 }, "Enter 1 or more."],
  ["2", { min: 0, max: 1 }, "Enter a number from 0 to 1."],
])("%j in %o is refused", (text, range, error) => expect(readNumber(text, range)).toEqual({ error }));

test("JSON has to be one object of a stated size", () => {
  expect(readJsonObject('{"a": null}')).toEqual({ value: { a: null } });
  expect(readJsonObject("\n")).toEqual({ value: undefined });
  expect(readJsonObject("[1]")).toEqual({ error: "Enter one JSON object, in braces." });
  expect(readJsonObject("{a}")).toEqual({ error: expect.stringContaining("This is not JSON") });
  expect(readJsonObject(`{"a":"${"x".repeat(200_000)}"}`)).toEqual({
    error: expect.stringContaining("200,000"),
  });
});

test("one price of the user's sets no other, and emptying it follows the list again", () => {
  const own = withPrice(undefined, "input", 5);
  expect(own).toEqual({ input: 5 });
  expect(withPrice(own, "output", 0)).toEqual({ input: 5, output: 0 });
  expect(withPrice(own, "input", undefined)).toBeUndefined();
});
