import { expect, test } from "vitest";
import { argumentRows, argumentsOf } from "../../../src/ui/chat/call-arguments.ts";

const streaming = (argumentsText: string) =>
  argumentsOf({ type: "tool-call", index: 0, toolName: "t", argumentsText, parameters: [] });

test("unfinished JSON shows the values that it has so far, and anything else shows as it is", () => {
  expect(streaming('{"days": 2, "city": "上')).toEqual([
    { name: "days", text: "2" },
    { name: "city", text: "上" },
  ]);
  expect(streaming("city=Paris")).toEqual([{ name: "", text: "city=Paris" }]);
});

test("a string is told apart from the number or constant that it spells", () => {
  expect(argumentRows({ a: "5", b: 5, c: "null", d: "", e: "two\nlines" }).map(({ text }) => text)).toEqual([
    '"5"',
    "5",
    '"null"',
    '""',
    "two\nlines",
  ]);
});

test("an object with very many members is one row", () => {
  expect(
    argumentRows(Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [index, index]))),
  ).toHaveLength(1);
});
