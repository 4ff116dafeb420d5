import { expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
import { openBranch } from "../../src/formats/open-branch.ts";
import { assistant, call, outline, user } from "./sample-captures.ts";

const RUN = ["user: Q", 'assistant: f({"a":1})', "tool: R", "assistant: A"];

/** Each span starts a second after the one before it. */
function otlp(...spans: [attributes: Record<string, unknown>, fields?: object][]): string {
  const written = spans.map(([attributes, fields], at) => ({
    traceId: "t",
    spanId: `s${at}`,
    startTimeUnixNano: `${1_772_442_900 + at}000000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
    })),
    ...fields,
  }));
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: written }] }] });
}

const outlines = (text: string) => importText(text).map((data) => outline(openBranch(data)));
const said = (role: string, part: object) => ({ role, parts: [part] });
const chat = (input: object[], ...output: object[]) => ({
  "gen_ai.input.messages": input,
  "gen_ai.output.messages": output,
});

const question = said("user", { type: "text", content: "Q" });
const calling = said("assistant", { type: "tool_call", id: "1", name: "f", arguments: { a: 1 } });
const result = said("tool", { type: "tool_call_response", id: "1", response: "R" });
const answer = said("assistant", { type: "text", content: "A" });

test("a span for the whole run does not repeat the requests inside it", () => {
  const inside = { parentSpanId: "s0" };
  const setup = {
    "gen_ai.system_instructions": [{ type: "text", content: "S" }],
    "gen_ai.tool.definitions": [{ name: "f" }],
  };
  const [data, ...others] = importText(
    otlp(
      [chat([question], calling, result, answer)],
      [chat([question], calling), inside],
      [{ ...chat([question, calling, result], answer), ...setup }, inside],
    ),
  );
  expect([outline(data.messages), others]).toEqual([RUN, []]);
  expect(data.conversation.settings).toMatchObject({ systemPrompt: "S", userTools: [{ name: "f" }] });
});

test("a request whose history the provider kept is joined to the one before it", () =>
  expect(outlines(otlp([chat([question], calling)], [chat([calling, result], answer)]))).toEqual([RUN]));

test("the same question in two traces is two conversations", () => {
  const spans = otlp([chat([question], answer)], [chat([question], answer), { traceId: "u" }]);
  expect(outlines(spans)).toEqual([
    ["user: Q", "assistant: A"],
    ["user: Q", "assistant: A"],
  ]);
});

test("a last result comes from its tool's span", () => {
  const tool = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "f",
    "gen_ai.tool.call.result": "R",
  };
  expect(outlines(otlp([chat([question], calling)], [tool]))).toEqual([RUN.slice(0, 3)]);
});

test("a failed request is a failed turn, and one that the tracer cut is listed", () => {
  const [{ messages, conversation }] = importText(
    otlp(
      [chat([question]), { status: { code: 2, message: "Overloaded" } }],
      [{ "gen_ai.input.messages": '[{"role": "us' }],
    ),
  );
  expect(messages[1]?.turn?.failure?.detail).toBe("Overloaded");
  expect(conversation.origin?.omissions.join()).toMatch(/Model calls left out.*: 1/);
});

test.each([
  [
    "the AI SDK",
    {
      "ai.prompt.messages": [user("Q")],
      "ai.response.toolCalls": [{ toolCallId: "1", toolName: "f", input: '{"a":1}' }],
    },
  ],
  [
    "Google's ADK",
    {
      "gcp.vertex.agent.llm_request": { contents: [said("user", { text: "Q" })] },
      "gcp.vertex.agent.llm_response": {
        content: said("model", { function_call: { name: "f", args: { a: 1 } } }),
      },
    },
  ],
  [
    "early OpenLLMetry",
    {
      "llm.prompts.0.content": "Q",
      "llm.completions.0.function_call.name": "f",
      "llm.completions.0.function_call.arguments": '{"a":1}',
    },
  ],
])("the attributes of %s are read", (_, attributes) =>
  expect(outlines(otlp([attributes]))).toEqual([RUN.slice(0, 2)]),
);

test("Jaeger's spans are read", () => {
  const tags = Object.entries(chat([question], answer)).map(([key, value]) => ({
    key,
    value: JSON.stringify(value),
  }));
  const span = { traceID: "t", spanID: "s", startTime: 1_772_442_900_000_000, duration: 2_000_000, tags };
  const [{ messages }] = importText(JSON.stringify({ data: [{ spans: [span] }] }));
  expect(messages[1]?.turn?.timing).toEqual({ startedAt: 1_772_442_900_000, endedAt: 1_772_442_902_000 });
});

test("Langfuse has LangChain's tools among the messages, cached tokens apart, and a last result in its own observation", () => {
  const placed = { traceId: "t", startTime: "2026-03-02T09:15:00Z" };
  const tool = { role: "tool", content: { type: "function", function: { name: "f", description: "Does." } } };
  const observations = [
    {
      ...placed,
      type: "GENERATION",
      input: JSON.stringify([user("Q"), tool]),
      output: assistant("", { additional_kwargs: { tool_calls: [call("1", "f", '{"a":1}')] } }),
      usageDetails: { input: 10, input_cache_read: 90, output: 5, total: 105 },
    },
    { ...placed, type: "TOOL", name: "f", output: { type: "tool", tool_call_id: "1", content: "R" } },
  ];
  const [{ messages, conversation }] = importText(JSON.stringify({ observations }));
  expect(outline(messages)).toEqual(RUN.slice(0, 3));
  expect(messages[1]?.turn?.usage).toEqual({ inputTokens: 100, outputTokens: 5, cacheReadTokens: 90 });
  expect(conversation.settings.userTools).toMatchObject([{ name: "f", description: "Does." }]);
});

test("calls that a tracer writes as a tool's message are the reply's", () => {
  const history: [string, unknown][] = [
    ["user", "Q"],
    ["tool", [call("1", "f", '{"a":1}')]],
    ["tool", "R"],
  ];
  const attributes = history.flatMap(([role, content], at) => [
    [`gen_ai.prompt.${at}.role`, role],
    [`gen_ai.prompt.${at}.content`, content],
  ]);
  expect(outlines(otlp([{ ...Object.fromEntries(attributes), "gen_ai.completion.0.content": "A" }]))).toEqual(
    [RUN],
  );
});

test("a history in one text is divided among its speakers", () => {
  const [data] = importText(
    otlp([{ "gen_ai.prompt": "system: S\nuser: Q\nand more", "gen_ai.completion": "A" }]),
  );
  expect(outline(data.messages)).toEqual(["user: Q\nand more", "assistant: A"]);
  expect(data.conversation.settings.systemPrompt).toBe("S");
});

test("a reply that Langfuse has parsed as JSON is still its text", () => {
  const attributes = {
    "llm.input_messages.0.message": user("Q"),
    "llm.output_messages.0.message": assistant({ a: 1 }),
  };
  const observation = {
    id: "o",
    type: "GENERATION",
    traceId: "t",
    startTime: "2026-03-02",
    metadata: { attributes },
  };
  expect(outlines(JSON.stringify([observation]))).toEqual([["user: Q", 'assistant: {"a":1}']]);
});
