import { expect, test } from "vitest";
import { readAttachment } from "../../src/formats/read-attachment.ts";

const read = (bytes: Buffer, name = "file.txt") => readAttachment(new File([bytes], name));

test.each([
  ["UTF-8", Buffer.from("上海\r\nok"), "上海\r\nok"],
  ["UTF-8 with a mark", Buffer.from("\uFEFF上海"), "上海"],
  ["UTF-16LE", Buffer.from("\uFEFF上海 ok", "utf16le"), "上海 ok"],
  ["UTF-16BE", Buffer.from("\uFEFF上海 ok", "utf16le").swap16(), "上海 ok"],
  ["GBK", Buffer.from("c9cfbaa3", "hex"), "上海"],
  ["Latin-1", Buffer.from("café au lait", "latin1"), "café au lait"],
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
