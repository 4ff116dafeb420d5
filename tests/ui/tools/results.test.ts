import { expect, test } from "vitest";
import { diffRows } from "../../../src/ui/tools/diff-rows.ts";
import { dataUrl, displayText, webAddress } from "../../../src/ui/tools/result-parts.ts";

const lines = (count: number, prefix = "") =>
  Array.from({ length: count }, (_, index) => `${prefix}${index + 1}\n`).join("");

test("a diff shows each change in its context, with line numbers", () => {
  const rows = diffRows(lines(20), lines(20).replace("1\n", "one\n").replace("20\n", ""));
  expect(rows.map(({ kind, line }) => `${kind} ${line ?? ""}`).join()).toBe(
    "removed 1,added 1,same 2,same 3,same 4,gap ,same 17,same 18,same 19,removed 20",
  );
});

test("a change too large to compare is shown as a rewrite", () => {
  const rows = diffRows(lines(2000, "a"), lines(2000, "b"));
  expect([rows.length, rows[1999]?.kind, rows[2000]?.kind]).toEqual([4000, "removed", "added"]);
});

test("JSON is indented, unless parsing would change a number", () => {
  expect(displayText('{"a":1}').text).toBe('{\n  "a": 1\n}');
  expect(displayText('{"id":12345678901234567890}').text).toBe('{"id":12345678901234567890}');
  expect(displayText("[not json")).toEqual({ text: "[not json" });
});

test("only a web address becomes a link, and a media type cannot add to a data URL", () => {
  expect(["https://a.test/", "javascript:void 0", "demo://x"].map(webAddress)).toEqual([
    "https://a.test/",
    undefined,
    undefined,
  ]);
  expect(dataUrl({ type: "image", mediaType: "image/png,extra", data: "AA==" })).toBe(
    "data:image/png;base64,AA==",
  );
});
