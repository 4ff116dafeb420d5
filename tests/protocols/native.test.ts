import { describe, expect, test } from "vitest";
import { createMessage } from "../../src/agent/message.ts";
import type { FinishReason } from "../../src/agent/model.ts";
import { modelSchema } from "../../src/protocols/model-schema.ts";
import { callOf, chunksOf, decode, encodeAsChat, promptWith, replyOf, resultOf, TOOLS } from "./fixtures.ts";

const read = (
  argumentsText: string,
  options: { strict?: boolean; finishReason?: FinishReason } = {},
  name = "get_forecast",
) => decode("", { protocol: "native", calls: [{ id: "a", name, argumentsText }], ...options }).calls[0]!;
const question = createMessage("user", "Weather?");

describe("reading", () => {
  test.each([
    ['{"days": 3,}', "json-syntax"],
    ["{days: 3}", "json-syntax"],
    ['"{\\"days\\": 3}"', "json-syntax"],
    ['{"days": "3"}', "coerced-value"],
  ])("repairs %s, unless Strict is on", (text, kind) => {
    expect(read(text)).toMatchObject({
      input: { days: 3 },
      server: "weather",
      rawInput: text,
      repairs: [{ kind }],
    });
    expect(read(text, { strict: true }).input).not.toEqual({ days: 3 });
  });

  test.each(['{"days": 3', '{"fields": ["wi', "[3]", "soon"])("never completes %s", (text) => {
    expect(read(text).mistake?.kind).toBe("unreadable-arguments");
  });

  test.each(["max-tokens", "content-filter", "error", "aborted"] as const)(
    "runs nothing after %s",
    (finishReason) => {
      expect(read('{"days": 3}', { finishReason }).mistake?.kind).toBe("cut-off");
    },
  );

  test("names the nearest tool", () => {
    expect(read("{}", {}, "get_wether").mistake?.message).toContain('Did you mean "get_weather"?');
  });

  test.each(["<think>\nHm.\n</think>\n\nYes.", "Hm.\n</think>\nYes."])(
    "finds the reasoning in %j",
    (output) => {
      expect(decode(chunksOf(output, 2), { protocol: "native" })).toMatchObject({
        reasoning: "Hm.",
        text: "Yes.",
      });
    },
  );

  test("leaves a call written as text alone, and says so", () => {
    const output = "<get_weather><city>Oslo</city></get_weather>";
    const { text, calls, reply } = decode(output, { protocol: "native" });
    expect([text, calls, reply.notices[0]?.code]).toEqual([output, [], "call-written-as-text"]);
  });
});

describe("writing", () => {
  const call = callOf("get_weather", { city: "Oslo" }, { extra: { signature: "s" } });
  const history = [
    question,
    replyOf([{ type: "reasoning", text: "Hm.", field: "reasoning_content" }, call]),
    resultOf(call, "4 °C"),
  ];

  test("gives a model its own reasoning, signature and id back", () => {
    expect(encodeAsChat("native", history, promptWith()).request.messages).toEqual([
      { role: "user", content: "Weather?" },
      {
        role: "assistant",
        content: "",
        reasoning_content: "Hm.",
        tool_calls: [
          {
            id: "call_1",
            type: "function",
            function: { name: "get_weather", arguments: '{"city":"Oslo"}' },
            extra_content: { signature: "s" },
          },
        ],
      },
      { role: "tool", tool_call_id: "call_1", content: "4 °C" },
    ]);
  });

  test("gives another model none of them", () => {
    const { request } = encodeAsChat(
      "native",
      history,
      promptWith({ model: { id: "model", source: "elsewhere" } }),
    );
    expect(JSON.stringify(request)).not.toMatch(/Hm\.|signature|call_1/);
  });

  test("says from the start which tool ends the task, when one has to", () => {
    const tools = [{ ...TOOLS[0]!, lifecycle: { completesRun: true } }];
    expect(
      encodeAsChat("native", [question], promptWith({ tools, requireCompletion: true })).request.messages[0],
    ).toEqual({
      role: "system",
      content: "The task ends only when you call get_weather.",
    });
  });

  test("maps a name that providers refuse, and maps it back", () => {
    const tools = [{ ...TOOLS[0]!, name: "天气.get" }];
    const { request } = encodeAsChat(
      "native",
      [question],
      promptWith({ tools, toolChoice: { name: "天气.get" } }),
    );
    const { name } = request.tools![0]!.function;
    expect(request.tool_choice).toEqual({ type: "function", function: { name } });
    expect(
      decode("", { protocol: "native", tools, calls: [{ id: "a", name, argumentsText: "" }] }).runnable,
    ).toEqual([["天气.get", {}]]);
  });

  test("writes a dot as an underscore, unless another tool has that name", () => {
    const names = (...own: string[]) =>
      encodeAsChat(
        "native",
        [question],
        promptWith({ tools: own.map((name) => ({ ...TOOLS[0]!, name })) }),
      ).request.tools!.map((tool) => tool.function.name);
    expect(names("math.add")).toEqual(["math_add"]);
    expect(names("math.add", "math_add")).toEqual([expect.stringMatching(/^math_add_\w{7}$/), "math_add"]);
  });

  test("inlines references, and ends a recursive one", () => {
    const node = { type: "object", properties: { next: { $ref: "#/$defs/node" }, tags: { type: "array" } } };
    expect(modelSchema({ $ref: "#/$defs/node", $defs: { node } })).toEqual({
      type: "object",
      properties: { next: { type: "object" }, tags: { type: "array", items: {} } },
    });
  });
});
