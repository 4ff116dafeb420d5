import fc from "fast-check";
import { parseJson } from "../../src/agent/json.ts";

export const SPLINTERS = [
  "",
  '"',
  "'",
  "\\",
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  "\n",
  "...",
  "null",
  "1e999",
  "\ud800",
  "<task>",
  "</",
  "data: ",
  "\n模型请求：",
  "\n模型返回：",
  "\n[99:99:99] RESPONSE\n",
  '"__proto__":',
  " ",
  "\t",
  "\r",
  "<",
  ">",
  "(",
  "`",
  ". ",
  "。",
  "->",
  "<![CDATA[",
  "<think>",
  "<tool_call>",
  "\nevent: error\n",
];
const ODD_VALUES = [
  null,
  "",
  0,
  -1,
  1e300,
  true,
  [],
  {},
  [null],
  [[]],
  [{}],
  { toString: 1, valueOf: 1 },
  0.5,
  2 ** 32,
  "__proto__",
  "constructor",
  "user",
  "assistant",
  "tool",
  "tool_use",
  "tool_result",
  "use_mcp_tool",
  "attempt_completion",
  "0mcp0",
];

/** A sample with stretches cut, repeated or overwritten, also by a stretch of another sample. */
export function spliced(samples: string[]): fc.Arbitrary<string> {
  const sample = fc.constantFrom(...samples);
  const stretch = fc
    .tuple(sample, fc.nat(), fc.nat(300))
    .map(([text, at, size]) => stretchOf(text, at, size));
  const edit = fc.record({
    at: fc.nat(),
    cut: fc.nat(60),
    put: fc.oneof(fc.constantFrom(...SPLINTERS), stretch),
  });
  return fc.tuple(sample, fc.array(edit, { minLength: 1, maxLength: 4 })).map(([original, edits]) =>
    edits.reduce((text, { at, cut, put }) => {
      const start = at % (text.length + 1);
      return text.slice(0, start) + put + text.slice(start + cut);
    }, original),
  );
}

/** A sample with one short stretch over and over, for this many characters. */
export function pumped(samples: string[]): fc.Arbitrary<(length: number) => string> {
  const unit = fc.oneof(fc.constantFrom(...SPLINTERS), fc.integer({ min: 1, max: 60 }));
  return fc
    .tuple(fc.constantFrom(...samples), fc.nat(), unit, fc.boolean())
    .map(([text, at, put, goesOn]) => {
      const start = at % text.length;
      const repeated = (typeof put === "string" ? put : stretchOf(text, start, put)) || "a";
      return (length) =>
        text.slice(0, start) + repeated.repeat(length / repeated.length) + (goesOn ? text.slice(start) : "");
    });
}

/** A sample with values of the wrong type: in a document, in one of its lines, or in JSON inside a string. */
export function mistyped(samples: string[]): fc.Arbitrary<string> {
  const value = fc.oneof(fc.constantFrom(undefined, ...ODD_VALUES), fc.jsonValue({ maxDepth: 2 }));
  const swaps = fc.array(fc.record({ at: fc.nat(), value }), { minLength: 1, maxLength: 3 });
  return fc
    .tuple(fc.constantFrom(...samples), swaps)
    .map(([original, list]) => list.reduce((text, swap) => swapIn(text, swap.at, swap.value), original));
}

const stretchOf = (text: string, at: number, size: number) => text.slice(at % text.length).slice(0, size);

function swapIn(text: string, at: number, value: unknown): string {
  const found = parseJson(text) === undefined ? [...text.matchAll(/\{.*\}/g)] : [{ 0: text, index: 0 }];
  if (found.length === 0) return text;
  const { 0: json, index } = found[at % found.length];
  const document = parseJson(json);
  const slots = [...slotsOf(document)];
  if (slots.length === 0) return text;
  const rest = Math.floor(at / found.length);
  const [holder, key] = slots[rest % slots.length];
  const isNested = typeof holder[key] === "string" && holder[key].includes('{"') && at % 4 > 0;
  holder[key] = isNested ? swapIn(holder[key], Math.floor(rest / slots.length), value) : value;
  return text.slice(0, index) + JSON.stringify(document) + text.slice(index + json.length);
}

function* slotsOf(value: unknown): Generator<[holder: object, key: string]> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    yield [value, key];
    yield* slotsOf(inner);
  }
}
