import { expect, test } from "vitest";
import { withoutMarks } from "../../../src/worker/conversations/workspace.ts";
import { readTextFile } from "../../../src/worker/tools/read-text-file.ts";

const read = (bytes: Buffer) => readTextFile("a.txt", new Blob([new Uint8Array(bytes)]));

test.each([
  ["UTF-8 with a mark", Buffer.from("\uFEFF你好"), "\uFEFF你好"],
  ["UTF-8 with replacement characters of its own", Buffer.from("café \uFFFD"), "café \uFFFD"],
  ["UTF-16LE", Buffer.from("\uFEFF你好", "utf16le"), "\uFEFF你好"],
  ["UTF-16BE", Buffer.from("\uFEFF你好", "utf16le").swap16(), "\uFEFF你好"],
])("a file in %s is read", async (_, bytes, text) => expect(await read(bytes)).toBe(text));

test("a binary file is refused", () =>
  expect(read(Buffer.from([0x50, 0x4b, 0, 0]))).rejects.toThrow("is not text"));

test("a file in another encoding is refused, not guessed at", () =>
  expect(read(Buffer.from("informação", "latin1"))).rejects.toMatchObject({ code: "invalid-encoding" }));

test("tools do not see a byte-order mark, and their changes keep it", () => {
  const files = new Map([["a.csv", "\uFEFFcity"]]);
  const seen = withoutMarks({ files: () => files, write: (path, text) => void files.set(path, text ?? "") });
  expect(seen.files().get("a.csv")).toBe("city");
  seen.write("a.csv", "town");
  seen.write("b.csv", "village");
  expect([...files.values()]).toEqual(["\uFEFFtown", "village"]);
});
