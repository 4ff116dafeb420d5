import { expect, test } from "vitest";
import { readTextFile } from "../../../src/worker/tools/read-text-file.ts";

const read = (bytes: Buffer) => readTextFile("a.txt", new Blob([new Uint8Array(bytes)]));

test.each([
  ["UTF-8 with a mark", Buffer.from("\uFEFF你好"), "你好"],
  ["UTF-8 with replacement characters of its own", Buffer.from("café \uFFFD"), "café \uFFFD"],
  ["UTF-16LE", Buffer.from("\uFEFF你好", "utf16le"), "你好"],
  ["UTF-16BE", Buffer.from("\uFEFF你好", "utf16le").swap16(), "你好"],
  ["GBK", Buffer.from([0xc4, 0xe3, 0xba, 0xc3]), "你好"],
  ["Latin-1, which GBK would misread", Buffer.from("général", "latin1"), "général"],
])("a file in %s is read", async (_, bytes, text) => expect(await read(bytes)).toBe(text));

test("a binary file is refused", () =>
  expect(read(Buffer.from([0x50, 0x4b, 0, 0]))).rejects.toThrow("is not text"));
