import { expect, test, vi } from "vitest";
import { readReplies } from "../../src/cli/replay/read-replies.ts";
import { ReplyBook } from "../../src/cli/replay/reply-book.ts";
import { ask } from "../support/commands.ts";
import { recordingOf } from "../support/recording.ts";

test("a recorded request that is nested too deeply hides no other", () => {
  const deep = { ...ask("Deep"), extra: JSON.parse("[".repeat(300) + "]".repeat(300)) };
  const file = recordingOf({ body: deep, reply: "Down." }, { body: ask("Hi"), reply: "Hello." });
  const book = new ReplyBook(readReplies(Buffer.from(file)));
  const place = { method: "POST", url: "http://127.0.0.1/v1/chat/completions" };
  expect(book.take({ ...place, json: ask("Hi") })?.chunks.join("")).toContain("Hello.");
  expect(book.explainMiss({ ...place, json: ask("Ho") })).toContain("number 2 of 2");
});

test("a request to another place builds no recorded body", () => {
  const [reply] = readReplies(Buffer.from(recordingOf({ body: ask("Hi"), reply: "Hello." })));
  const body = vi.fn(() => reply!.body());
  const book = new ReplyBook([{ ...reply!, body }]);
  expect(book.take({ method: "GET", url: "http://127.0.0.1/v1/models" })).toBeUndefined();
  expect(body).not.toHaveBeenCalled();
});
