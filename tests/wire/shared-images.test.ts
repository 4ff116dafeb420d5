import { expect, test, vi } from "vitest";
import { createMessage } from "../../src/agent/message.ts";
import { splitBody } from "../../src/wire/pieces.ts";
import { imageSharer, pieceDetacher, withImages } from "../../src/wire/shared-images.ts";

test("a request's long text is stored without going through the messages", () => {
  const messages = vi.fn(() => []);
  const { pieces } = splitBody(
    JSON.stringify({ messages: [{ role: "user", content: "word ".repeat(500) }] }),
  );
  expect(pieces.map(imageSharer(messages))).toEqual(pieces);
  expect(messages).not.toHaveBeenCalled();
});

test("the shortest image that is a piece of its own is stored as a reference, and comes back", () => {
  const data = "iVB+".repeat(64);
  const messages = [createMessage("user", [{ type: "image", mediaType: "image/png", data }])];
  const { pieces } = splitBody(JSON.stringify({ url: `data:image/png;base64,${data}` }));
  const stored = pieces.map(imageSharer(() => messages));
  expect(JSON.stringify(stored)).not.toContain(data);
  expect(withImages(stored, messages)).toEqual(pieces);
});

test("an image's piece is held as its message's own text, and only the other pieces are copied", () => {
  const data = "iVB+".repeat(64);
  const messages = [createMessage("user", [{ type: "image", mediaType: "image/png", data }])];
  const { pieces } = splitBody(JSON.stringify({ url: `data:image/png;base64,${data}` }));
  const copy = vi.spyOn(globalThis, "structuredClone");
  const held = pieces.map(pieceDetacher(() => messages));
  expect(held).toEqual(pieces);
  expect(held.filter((piece) => pieces.includes(piece))).toEqual([]);
  expect(copy).toHaveBeenCalledTimes(pieces.length - 1);
  copy.mockRestore();
});
