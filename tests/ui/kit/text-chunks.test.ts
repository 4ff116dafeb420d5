import { expect, test } from "vitest";
import { chunksOf } from "../../../src/ui/kit/text-chunks.ts";

test.each([
  ["lines", "a line\n".repeat(3000)],
  ["emoji", `a${"😀".repeat(9000)}`],
])("chunks of %s are short, whole and stable as the text grows", (_, text) => {
  const chunks = chunksOf(text);
  expect(chunks.join("")).toBe(text);
  expect(chunks.filter((chunk) => chunk.length > 4000 || /\p{Cs}/u.test(chunk))).toEqual([]);
  expect(chunksOf(text + text).slice(0, chunks.length - 1)).toEqual(chunks.slice(0, -1));
});
