import { expect, test } from "vitest";
import { chunksOf, decode } from "./fixtures.ts";

/** The characters that decoding slices out of strings: a measure of work that needs no clock. */
function workOn(chunks: string[]): number {
  const { slice } = String.prototype;
  let characters = 0;
  // A spy would remember each of the calls, and their strings with them.
  String.prototype.slice = function (start, end) {
    const piece = slice.call(this, start, end);
    characters += piece.length;
    return piece;
  };
  try {
    decode(chunks);
  } finally {
    String.prototype.slice = slice;
  }
  return characters;
}

test("a 200 kB argument arrives whole through 50,000 deltas", () => {
  const content = "if (a < b) <i>x</i>\n".repeat(10_000).trim();
  const { runnable, deltas } = decode(
    chunksOf(`<write_file><path>a</path><content>${content}</content></write_file>`, 4),
  );
  expect(runnable).toEqual([["write_file", { path: "a", content }]]);
  expect(deltas.map((delta) => ("text" in delta ? delta.text : "")).join("")).toBe(`a${content}`);
});

test.each([
  ["a value", "<write_file><content>", "a < b <i>\n"],
  ["CDATA", "<write_file><content><![CDATA[", "a]]"],
  ["another dialect", "<tool_call>{", '"a": 1, '],
  ["prose", "", "a `b` < c\n"],
  ["thinking", "<thinking>", "<b> a"],
  ["thinking that never closes", "a", " a <think>"],
  ["mentions of a tool", "", " a<get_weather>"],
  ["tools that never close", "", "\n<get_weather> a"],
  ["values that never close", "", "<get_weather><city>a</get_weather>"],
  ["dialect calls that never close", "", "<tool_call>a b"],
  ["wrappers that never close", "", "\n<function_calls>\n<a>"],
  ["a made-up layout", "<tool_call>\n<name>", "<a>b</a> "],
  ["adjacent calls", "", "<list_files />"],
  ["a value after special tokens", '[TOOL_CALLS]write_file[ARGS]{"content":"', 'a \\" <b> ['],
  ["special tokens that open nothing", "", "\n[TOOL_CALLS] <|channel|>"],
  ["adjacent calls after special tokens", "", "[TOOL_CALLS]list_files[ARGS]{}"],
  ["reasoning between special tokens", "[THINK]", "[a] <b>"],
  ["completions that hold no call", "", " <attempt_completion><tool>a"],
  ["Python lists that are only text", "", "\n[list_files(path='"],
  ["completions around unfinished calls", "", "\n<attempt_completion><list_files/> a"],
  ["space", "<get_weather>", " \n"],
])("the work on %s grows in step with its length", (_name, start, unit) => {
  for (const cut of [
    (count: number) => [start, ...Array<string>(count).fill(unit)],
    (count: number) => chunksOf(start + unit.repeat(count), 3),
  ])
    expect(workOn(cut(2000))).toBeLessThan(workOn(cut(500)) * 5);
});
