import fc from "fast-check";
import { expect, test } from "vitest";
import { joinedResponse, ResponseLines, linesMatching } from "../../src/analysis/response-lines.ts";
import { deltaEvent } from "../support/scripted-endpoint.ts";
import { namedEvent } from "../support/scripted-streams.ts";

const read = (response: string, arrivals: number[] = []) =>
  new ResponseLines().read({ response, arrivals }, true);
const joined = (response: string) => joinedResponse(response, read(response));
const texts = (...parts: string[]) => parts.map((content) => deltaEvent({ content })).join("");

test("a line has its number, the time of its last character, and what it says", () => {
  const first = deltaEvent({ reasoning_content: "Hm" });
  const call = deltaEvent({ tool_calls: [{ function: { name: "f", arguments: "{" } }] });
  const response = `${first}${call}: ping\r\n\r\ndata: {oops\n\ndata: [DONE]`;
  const lines = read(response, [5, first.length + 10, 40, response.length]);
  expect(
    lines.map(({ number, at, meanings }) => [number, at, meanings.map(({ kind }) => kind).join()]),
  ).toEqual([
    [1, 5, "reasoning"],
    [3, 40, "call,arguments"],
    [5, 40, "comment"],
    [7, 40, "unreadable"],
    [9, 40, "done"],
  ]);
});

test("an event's name and its data are one entry", () => {
  const delta = namedEvent("content_block_delta", { index: 0, delta: { text: "Hi" } });
  expect(
    read(`${delta}event: lonely\n\n`).map(({ number, raw, meanings }) => [number, raw, meanings]),
  ).toEqual([
    [1, delta.trim(), [{ kind: "text", text: "Hi" }]],
    [4, "event: lonely", []],
  ]);
});

test("an answer that is one JSON document is read whole", () => {
  const response = JSON.stringify({ error: { message: "No such model." } }, null, 2);
  expect(read(response)).toHaveLength(5);
  expect(joined(response)).toEqual([{ kind: "error", text: "No such model." }]);
});

test("a response read as it grows gives the same lines as one read at the end", () => {
  const response = texts("a", "b").replaceAll("\n", "\r\n") + "data: x\r\rdata: [DONE]\n";
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: response.length })), (cuts) => {
      const reader = new ResponseLines();
      const arrivals: number[] = [];
      let lines;
      for (const cut of [...cuts.toSorted((a, b) => a - b), response.length]) {
        arrivals.push(arrivals.length, cut);
        lines = reader.read({ response: response.slice(0, cut), arrivals }, cut === response.length);
      }
      expect(lines).toEqual(read(response, arrivals));
    }),
  );
});

test("a search finds raw text, parsed text and a word that spans lines", () => {
  const response = `${texts("It ra", "i", "ns in", " Oslo")}data: {"choices":[{"delta":{"content":"\\u96e8"}}]}\n`;
  const lines = read(response);
  const found = (query: string) => linesMatching(lines, query).map(({ number }) => number);
  expect(found("RAINS")).toEqual([1, 3, 5]);
  expect(found("雨")).toEqual([9]);
  expect(found("\\u96")).toEqual([9]);
  expect(found("snow")).toEqual([]);
  expect(joined(response)).toEqual([{ kind: "text", text: "It rains in Oslo雨" }]);
});

test("joining keeps interleaved calls apart, and gives a repeated usage once", () => {
  const piece = (index: number, id: string, name: string, input: string) =>
    deltaEvent({ tool_calls: [{ index, id, function: { name, arguments: input } }] });
  const usage = (output: number) => `data: {"usage":{"prompt_tokens":9,"completion_tokens":${output}}}\n\n`;
  const response = [
    piece(0, "a", "f", "[1"),
    piece(1, "b", "g", "[2"),
    usage(1),
    piece(0, "a", "f", "]"),
    piece(1, "", "", "]"),
    piece(1, "c", "h", "[3]"),
    usage(2),
  ];
  expect(joined(response.join("")).map(({ text }) => text)).toEqual([
    "f",
    "[1]",
    "g",
    "[2]",
    "h",
    "[3]",
    "9 → 2",
  ]);
});
