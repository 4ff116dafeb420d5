import { expect, test } from "vitest";
import { convertFile, previewEncoding } from "../../src/formats/convert-file.ts";
import { readAttachment } from "../../src/formats/read-attachment.ts";
import { titleOf } from "../../src/formats/title-of.ts";

const read = (bytes: Buffer, name = "file.txt") => readAttachment(new File([bytes], name));

test.each([
  ["UTF-8", Buffer.from("上海\r\nok"), "上海\r\nok"],
  ["UTF-8 with a mark", Buffer.from("\uFEFF上海"), "上海"],
  ["UTF-16LE", Buffer.from("\uFEFF上海 ok", "utf16le"), "上海 ok"],
  ["UTF-16BE", Buffer.from("\uFEFF上海 ok", "utf16le").swap16(), "上海 ok"],
  ["an empty file", Buffer.alloc(0), ""],
])("text in %s is read", async (_, bytes, text) => {
  expect(await read(bytes)).toEqual({ type: "file", name: "file.txt", text });
});

test("an image is known by its bytes, whatever its name", async () => {
  const bytes = Buffer.concat([Buffer.from("ffd8ffe0", "hex"), Buffer.alloc(100_000, 200)]);
  expect(await read(bytes, "photo.png")).toEqual({
    type: "image",
    mediaType: "image/jpeg",
    data: bytes.toString("base64"),
    name: "photo.png",
  });
});

test.each([
  [Buffer.from([80, 75, 3, 4, 0, 0]), "attachment-unreadable"],
  [Buffer.from("%PDF-1.7\n"), "attachment-unreadable"],
  [Buffer.alloc(2_000_001, "a"), "attachment-too-large"],
])("other files are refused by name (%#)", async (bytes, code) => {
  await expect(read(bytes)).rejects.toMatchObject({ code, message: expect.stringContaining("file.txt") });
});

test.each([
  ["gb18030", Buffer.from("c9cfbaa3", "hex"), "上海"],
  ["windows-1252", Buffer.from("informação \x80 café", "latin1"), "informação € café"],
  ["utf-16le", Buffer.from("ok", "utf16le"), "ok"],
])("text in %s is refused, and read once the encoding is chosen", async (encoding, bytes, text) => {
  const file = new File([bytes], "file.txt");
  await expect(readAttachment(file)).rejects.toMatchObject({ code: "invalid-encoding" });
  expect((await previewEncoding(file, "utf-8")).isValid).toBe(false);
  expect(await previewEncoding(file, encoding)).toEqual({ lines: text, isValid: true });
  expect(await readAttachment(await convertFile(file, encoding))).toMatchObject({ text });
});

test("the preview shows the lines in which encodings differ", async () => {
  const file = new Blob([Buffer.from(`${"plain\n".repeat(999)}São Paulo\nplain\nBelém\n`, "latin1")]);
  expect((await previewEncoding(file, "windows-1252")).lines).toBe("São Paulo\nBelém");
});

test("a conversation that starts with files is named after them", async () => {
  const content = [await read(Buffer.from("a"), "sales.csv"), await read(Buffer.from("b"), "notes.md")];
  expect(titleOf([{ id: "m", role: "user", content, createdAt: 0 }])).toBe("sales.csv, notes.md");
});
