import { expect, test } from "vitest";
import { withLineEndings } from "../../../src/ui/schema-form/line-endings.ts";

test.each([
  ["a\nb\n", "a\nB\n", "a\nB\n"],
  ["a\r\nb\r\n", "a\nB\nc\n", "a\r\nB\r\nc\r\n"],
  ["a\r\nb\nc\nd\re", "a\nB\nc\nd\ne", "a\r\nB\nc\nd\re"],
  ["a\r\n", "a\na\n", "a\r\na\r\n"],
  ["a\r\nb", "", ""],
])("%j, edited to %j, becomes %j", (original, typed, saved) => {
  expect(withLineEndings(typed, original)).toBe(saved);
});
