import { describe, expect, test } from "vitest";
import { readPieces } from "../../models/endpoint/fixtures.ts";
import { deltaEvent } from "../../support/scripted-endpoint.ts";

const DONE = "data: [DONE]\n\n";
const HI = deltaEvent({ content: "Hi" });
const STOP = deltaEvent({}, "stop");
const data = (value: unknown) => `data: ${JSON.stringify(value)}\n\n`;

describe("framing", () => {
  test.each([
    ["CRLF", (HI + STOP + DONE).replaceAll("\n", "\r\n")],
    ["CR", (HI + STOP + DONE).replaceAll("\n", "\r")],
    ["no blank lines", (HI + STOP + DONE).replaceAll("\n\n", "\n")],
    ["an unterminated last line", (HI + STOP).trimEnd()],
    ["event, id and retry lines", `retry: 5\nid: 1\nevent: message\n${HI}event: ping\ndata: ping\n\n${STOP}`],
    ["empty and null data", `data:\n\ndata: null\n\n${HI}data: {}\n\n${STOP}`],
    ["an event over several lines", `data: {"choices":\ndata: [{"delta":{"content":"Hi"}}]}\n\n${STOP}`],
    ["text after [DONE]", HI + DONE + deltaEvent({ content: " again" })],
    ["a cut chunk after the finish reason", `${HI}${STOP}data: {"choices":[],"usa`],
    ["a second choice", HI + data({ choices: [{ index: 1, delta: { content: "Yo" } }] }) + STOP],
    [
      "an empty error beside the choices",
      data({ error: {}, choices: [{ delta: { content: "Hi" } }] }) + STOP,
    ],
    [
      "a whole message after its deltas",
      HI + data({ choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] }),
    ],
    [
      "a completion that is not streamed",
      JSON.stringify({ choices: [{ message: { content: "Hi" } }] }, null, 2),
    ],
    [
      "a completion after keep-alives",
      `: waiting\n\n${JSON.stringify({ choices: [{ message: { content: "Hi" } }] })}`,
    ],
    [
      "a message beside an empty delta",
      JSON.stringify({ choices: [{ delta: {}, message: { content: "Hi" } }] }),
    ],
    ["one part as its content", deltaEvent({ content: { type: "text", text: "Hi" } }) + STOP],
    ["a refusal in place of content", deltaEvent({ content: null, refusal: "Hi" }) + STOP],
  ])("reads a reply with %s", (_, body) => {
    expect(readPieces(body)).toMatchObject({ text: "Hi", finishReason: "stop" });
  });

  test.each([
    ["nothing at all", "", "cut"],
    ["only keep-alives", ": waiting\n\n", "cut"],
    ["no ending", HI, "cut"],
    ["a broken chunk in the middle", `${HI}data: {"choices":[{"del\n\n${HI}${STOP}`, "damaged"],
    ["a web page", "<!doctype html>", "foreign"],
    ["a web page with a line like an event", "<script>\ndata: {}\n</script>", "foreign"],
    ["an error body in mid-stream", `${HI}{"error":{"message":"Broke"}}\n\n${DONE}`, "error"],
    ["an error straight after a ping", `data: ping\n${data({ error: "Broke" })}${DONE}`, "error"],
    ["other JSON", '{"status":"ok"}', "foreign"],
    ["an error event", `${HI}event: error\ndata: Overloaded\n\n`, "error"],
    ["an error line", `${HI}error: {"message":"No slot"}\n\n`, "error"],
    ["an error as a string", HI + data({ error: "Broke" }) + DONE, "error"],
    [
      "an error inside the choice",
      data({ choices: [{ delta: {}, error: { message: "Broke" } }] }) + DONE,
      "error",
    ],
    ["error as the finish reason", HI + deltaEvent({}, "error") + DONE, "error"],
  ])("fails on %s", (_, body, kind) => {
    expect(readPieces(body)).toMatchObject({ finishReason: "error", fault: { kind } });
  });

  test.each([
    ["length", "max-tokens"],
    ["MAX_TOKENS", "max-tokens"],
    ["content_filter", "content-filter"],
    ["end_turn", "stop"],
  ])("takes the finish reason %s as %s, whatever stop follows", (reason, finishReason) => {
    expect(readPieces([HI, deltaEvent({}, reason), STOP]).finishReason).toBe(finishReason);
  });
});

describe("calls", () => {
  type Piece = [index: number | undefined, id: string | undefined, name: string | undefined, text: unknown];
  const _ = undefined;
  const callsOf = (pieces: Piece[]) =>
    readPieces([
      ...pieces.map(([index, id, name, text]) =>
        deltaEvent({ tool_calls: [{ index, id, function: { name, arguments: text } }] }),
      ),
      DONE,
    ]).calls;

  // prettier-ignore
  test.each<[string, Piece[], string[]]>([
    ["a name in pieces", [[0, "a", "get_", ""], [0, _, "time", "{}"]], ["get_time {}"]],
    ["a name that grows", [[0, "a", "get_", ""], [0, _, "get_time", "{}"]], ["get_time {}"]],
    ["a new id on every piece", [[0, "a", "f", '{"x"'], [0, "b", _, ":1"], [0, "c", "f", "}"]], ['f {"x":1}']],
    ["a new index on every piece", [[0, "a", "f", '{"x"'], [1, _, _, ":1"], [2, _, _, "}"]], ['f {"x":1}']],
    ["pieces told apart by id alone", [[_, "a", "f", '{"x"'], [_, "b", "g", '{"y"'], [_, "a", _, ":1}"], [_, "b", _, ":2}"]], ['f {"x":1}', 'g {"y":2}']],
    ["one id on two indexes", [[0, "a", "f", '{"x":1}'], [1, "a", "f", '{"x":2}']], ['f {"x":1}', 'f {"x":2}']],
    ["two names with neither index nor id", [[_, _, "f", "{}"], [_, _, "g", "{}"]], ["f {}", "g {}"]],
    ["arguments before the name", [[0, "a", _, '{"x":1}'], [0, _, "f", _]], ['f {"x":1}']],
    ["arguments that accumulate", [[0, "a", "f", '{"x'], [0, _, _, '{"x":'], [0, _, _, '{"x":1}']], ['f {"x":1}']],
    ["an empty object after the arguments", [[0, "a", "f", '{"x":1}'], [0, _, _, "{}"]], ['f {"x":1}']],
    ["null arguments", [[0, "a", "f", null]], ["f {}"]],
    ["a nested object that starts like the whole", [[0, "a", "f", '{"x":'], [0, _, _, '{"x":'], [0, _, _, "1}}"]], ['f {"x":{"x":1}}']],
    ["an entry with nothing in it", [[0, "", "", ""]], []],
    ["cut-off arguments, without closing them", [[0, "a", "f", '{"x":"ab']], ['f {"x":"ab']],
    ["two objects with no id, without choosing", [[0, _, "f", '{"x":1}'], [0, _, _, '{"x":2}']], ['f {"x":1}{"x":2}']],
  ])("joins %s", (_name, pieces, expected) => {
    const calls = callsOf(pieces);
    expect(calls.map(({ name, argumentsText }) => `${name} ${argumentsText}`)).toEqual(expected);
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(expected.length);
  });

  test("keeps Gemini's signature with its call", () => {
    const extra = { google: { thought_signature: "abc" } };
    const call = { id: "a", function: { name: "f", arguments: "{}" }, extra_content: extra };
    expect(readPieces([deltaEvent({ tool_calls: [call] }, "stop")]).calls).toEqual([
      { id: "a", name: "f", argumentsText: "{}", extra },
    ]);
  });
});

test("reasoning sent under both names is shown once", () => {
  expect(readPieces([deltaEvent({ reasoning_content: "Hm", reasoning: "Hm" }, "stop")]).reasoning).toBe("Hm");
});

test("OpenRouter's reasoning details are joined, with the signature that comes last", () => {
  const detail = (fields: object) =>
    deltaEvent({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
  const read = readPieces([
    detail({ text: "One " }),
    detail({ text: "two" }),
    detail({ signature: "sig" }),
    STOP,
  ]);
  expect(read.reasoning).toBe("One two");
  expect(read.reasoningDetails).toEqual([
    { type: "reasoning.text", index: 0, text: "One two", signature: "sig" },
  ]);
});

const COUNTS = { prompt_tokens: 9, completion_tokens: 2 };
test.each([
  ["in the choice", { choices: [{ usage: COUNTS }] }, {}],
  ["of Groq", { x_groq: { usage: COUNTS } }, {}],
  ["under Anthropic's names", { usage: { input_tokens: 9, output_tokens: 2 } }, {}],
  [
    "with DeepSeek's cache hits",
    { usage: { ...COUNTS, prompt_cache_hit_tokens: 4 } },
    { cacheReadTokens: 4 },
  ],
  ["with OpenRouter's cost", { usage: { ...COUNTS, cost: 0.5 } }, { cost: 0.5 }],
  [
    "with llama-server's speeds",
    { usage: COUNTS, timings: { predicted_per_second: 15 } },
    { decodeTokensPerSecond: 15 },
  ],
])("reads usage %s, and not the zeros after it", (_, chunk, more) => {
  const zeros = data({ usage: { prompt_tokens: 0, completion_tokens: 0 } });
  expect(readPieces([HI, data(chunk), zeros, DONE]).usage).toEqual({
    inputTokens: 9,
    outputTokens: 2,
    ...more,
  });
});
