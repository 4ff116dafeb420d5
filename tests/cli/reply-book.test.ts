import { expect, test, vi } from "vitest";
import { ReplyBook } from "../../src/cli/replay/reply-book.ts";

test("a recorded body is built only once a request may be the same, and only once", () => {
  const place = { method: "POST", url: "http://127.0.0.1/v1/chat/completions" };
  const replies = [0, 1, 2].map((turn) => ({ ...place, body: vi.fn(() => JSON.stringify({ turn })) }));
  const built = () => replies.map(({ body }) => body.mock.calls.length);
  const book = new ReplyBook(replies);
  expect(built()).toEqual([0, 0, 0]);
  expect(book.take({ ...place, json: { turn: 1 } })).toBe(replies[1]);
  expect(book.take({ ...place, json: { turn: 0 } })).toBe(replies[0]);
  expect(built()).toEqual([1, 1, 0]);
});
