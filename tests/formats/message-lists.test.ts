import { expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
import { Agent, createTool, importConversation } from "../../src/index.ts";
import { assistant, blocks, call, caseText, jsonLines, outline, user } from "./sample-captures.ts";

const imported = (value: unknown) => importText(JSON.stringify(value))[0];
const FAILED_RUN = ["user: Q", 'assistant: f({"a":1})', "tool: error No", "assistant: A"];
const constructed = (name: string, kwargs: object) => ({
  lc: 1,
  type: "constructor",
  id: ["messages", name],
  kwargs,
});

test.each<[string, unknown[]]>([
  [
    "the AI SDK's model messages",
    [
      user("Q"),
      assistant([{ type: "tool-call", toolCallId: "1", toolName: "f", input: { a: 1 } }]),
      {
        role: "tool",
        content: [{ type: "tool-result", toolCallId: "1", output: { type: "error-text", value: "No" } }],
      },
      assistant("A"),
    ],
  ],
  [
    "the AI SDK's UI messages",
    [
      { role: "user", parts: blocks("Q") },
      {
        role: "assistant",
        parts: [
          {
            type: "dynamic-tool",
            toolName: "f",
            toolCallId: "1",
            state: "output-error",
            input: { a: 1 },
            errorText: "No",
          },
          ...blocks("A"),
        ],
      },
    ],
  ],
  [
    "LangChain's serialised messages",
    [
      constructed("HumanMessage", { content: "Q" }),
      constructed("AIMessage", {
        content: [{ type: "tool_use", id: "1", name: "f", input: { a: 1 } }],
        tool_calls: [{ id: "1", name: "f", args: { a: 1 } }],
      }),
      { type: "tool", data: { content: "No", tool_call_id: "1", status: "error" } },
      { type: "ai", data: { content: "A" } },
    ],
  ],
  [
    "Gemini's contents, as Python writes them",
    [
      { role: "user", parts: [{ text: "Q", function_call: null }] },
      { role: "model", parts: [{ function_call: { name: "f", args: { a: 1 } } }] },
      { role: "user", parts: [{ function_response: { name: "f", response: { error: "No" } } }] },
      { role: "model", parts: [{ text: "A" }] },
    ],
  ],
  [
    "Bedrock's messages",
    [
      user([{ text: "Q" }, { cachePoint: { type: "default" } }]),
      assistant([{ toolUse: { toolUseId: "1", name: "f", input: { a: 1 } } }]),
      user([{ toolResult: { toolUseId: "1", status: "error", content: [{ text: "No" }] } }]),
      assistant([{ text: "A" }]),
    ],
  ],
])("%s are read as a list, under any key, in a string and on lines", (_, list) => {
  const texts = [list, { run: { history: list } }, { history: JSON.stringify(list) }].map((it) =>
    JSON.stringify(it),
  );
  for (const text of [...texts, jsonLines(...list)]) {
    const [{ messages, conversation }] = importText(text);
    expect([outline(messages), conversation.origin?.omissions]).toEqual([FAILED_RUN, []]);
  }
});

test("records of a data set that begin alike stay apart", () => {
  const record = (last: string) => ({ traj: [user("Q"), assistant("A"), user(last)] });
  expect(importText(JSON.stringify([record("B"), record("C")]))).toHaveLength(2);
});

test("ShareGPT's calls may be several in a turn, follow a text, or be written in tags", () => {
  const written = '{"name": "f", "arguments": {"a": 1}}';
  const read = (...turns: string[][]) =>
    outline(
      imported({ conversations: [["human", "Q"], ...turns].map(([from, value]) => ({ from, value })) })
        .messages,
    ).slice(1);
  expect(read(["gpt", "So."], ["function_call", `[${written}, ${written}]`], ["observation", "R"])).toEqual([
    'assistant: So. | f({"a":1}) | f({"a":1})',
    "tool: R",
  ]);
  expect(
    read(["gpt", `<tool_call>\n${written}\n</tool_call>`], ["tool", "<tool_response>\nR\n</tool_response>"]),
  ).toEqual(['assistant: f({"a":1})', "tool: R"]);
});

test("Gemini's schemas get JSON Schema's types", () =>
  expect(
    importText(caseText("gemini-request.json"))[0].conversation.settings.userTools[0]?.inputSchema,
  ).toEqual({
    type: "object",
    properties: { state: { type: "string" } },
    required: ["state"],
  }));

const candidate = (part: object, finishReason?: string) => ({
  candidates: [{ content: { parts: [part] }, finishReason }],
});
const usageMetadata = {
  promptTokenCount: 25,
  cachedContentTokenCount: 20,
  candidatesTokenCount: 4,
  thoughtsTokenCount: 3,
};
const geminiEvents = [
  candidate({ text: "So." }),
  { ...candidate({ functionCall: { name: "f", args: { a: 1 } } }, "STOP"), usageMetadata },
];
const geminiRequest = { contents: [{ parts: [{ text: "Q" }] }] };

test.each<[string, object, string]>([
  [
    "Gemini's stream",
    geminiRequest,
    geminiEvents.map((it) => `data: ${JSON.stringify(it)}\r\n\r\n`).join(""),
  ],
  ["Gemini's list of events", geminiRequest, JSON.stringify(geminiEvents, null, 1)],
  [
    "Bedrock's answer",
    { messages: [user([{ text: "Q" }])], inferenceConfig: {} },
    JSON.stringify({
      output: {
        message: assistant([{ text: "So." }, { toolUse: { toolUseId: "1", name: "f", input: { a: 1 } } }]),
      },
      stopReason: "tool_use",
      usage: { inputTokens: 5, cacheReadInputTokens: 20, outputTokens: 7 },
    }),
  ],
])("%s is read from recorded traffic", (_, body, text) => {
  const entry = {
    request: { postData: { text: JSON.stringify(body) } },
    response: { status: 200, content: { text } },
  };
  const { messages, conversation } = imported({ log: { entries: [entry] } });
  expect(outline(messages)).toEqual(["user: Q", 'assistant: So. | f({"a":1})']);
  expect(messages[1]?.turn?.usage).toMatchObject({ inputTokens: 25, outputTokens: 7, cacheReadTokens: 20 });
  expect(conversation.origin?.omissions).toEqual([]);
});

test.each<[string, object, string]>([
  ["a part with no type", user([{ video: { uri: "v" } }]), "video"],
  ["a role", { role: "narrator", content: "Meanwhile" }, "role: narrator"],
  ["a field", assistant("A", { toolCalls: [{ name: "f" }] }), "toolCalls"],
  ["a call that is not the assistant's", { ...user("B"), tool_calls: [call("1", "f", "{}")] }, "tool_calls"],
])("%s that is not understood is listed", (_, message, name) =>
  expect(imported([user("Q"), message]).conversation.origin?.omissions.join()).toContain(`(${name})`),
);

test("an agent's snapshot has its prompt, its tools and its messages as they are", async () => {
  const inputSchema = { type: "object", properties: { state: { type: "string" } } };
  const definition = { name: "get_alerts", server: "weather", description: "Alerts.", inputSchema };
  const { messages } = await importConversation(caseText("proxy-xml.log"));
  const agent = new Agent({
    providerId: "openai-compatible",
    baseUrl: "http://127.0.0.1:1/v1",
    modelId: "m",
    systemPrompt: "Be brief.",
    tools: [createTool({ ...definition, execute: () => "" })],
  });
  agent.restore(messages);
  expect(await importConversation(JSON.stringify(agent.snapshot()))).toMatchObject({
    systemPrompt: "Be brief.",
    protocol: "xml",
    tools: [definition],
    messages: agent.snapshot().messages,
    omissions: [],
  });
});

const completion = { choices: [{ message: assistant("A"), finish_reason: "stop" }] };

test.each<[string, object]>([
  ["a gateway's log", { request: { messages: [user("Q")] }, result: completion }],
  ["a LangSmith run", { inputs: { messages: [user("Q")] }, outputs: completion }],
  ["a list under any key", { history: [user("Q")], response: completion }],
  [
    "Bedrock's log of invocations",
    {
      input: { inputBodyJson: { messages: [user([{ text: "Q" }])] } },
      output: { outputBodyJson: { output: { message: assistant([{ text: "A" }]) }, stopReason: "end_turn" } },
    },
  ],
])("the response beside the request is read in %s", (_, record) => {
  const { messages, conversation } = imported(record);
  expect([outline(messages), conversation.origin?.omissions]).toEqual([["user: Q", "assistant: A"], []]);
});

test.each<[object, string]>([
  [
    { conversations: [{ from: "human", value: "Q" }], chosen: { from: "gpt", value: "A" }, rejected: "B" },
    "(chosen, rejected): 2",
  ],
  [{ messages: [user("Q")], completion: [assistant("A")] }, "(completion): 1"],
  [{ history: [user("Q")], response: "A" }, "(response): 1"],
  [{ messages: [["human", "Q"], "Q", { type: "ai", content: "A" }] }, "not messages: 2"],
])("what a record holds besides its messages is listed: %j", (record, sentence) =>
  expect(imported(record).conversation.origin?.omissions).toEqual([expect.stringContaining(sentence)]),
);

test("a message's content is kept beside parts that lack it, and beside Bedrock's blocks", () => {
  const messages = [
    { ...user("Q"), parts: [] },
    assistant("A", { parts: [{ type: "step-start" }] }),
    user(["B", { cachePoint: {} }]),
  ];
  expect(outline(imported(messages).messages)).toEqual(["user: Q", "assistant: A", "user: B"]);
});

test("a result that names its call by `id` answers that call, and can be an error", () => {
  const { messages } = imported([
    assistant(null, { tool_calls: [call("1", "f", "{}"), call("2", "g", "{}")] }),
    { role: "tool", id: "2", content: "No", error: true },
  ]);
  expect(messages[1]?.content).toMatchObject([{ toolName: "g", isError: true }]);
});
