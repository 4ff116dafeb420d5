import { describe, expect, test } from "vitest";
import { ToolOutput } from "../../src/agent/tool.ts";
import { breakdownOf } from "../../src/analysis/breakdown.ts";
import { API_NAMES, APIS, readRequest } from "../../src/apis/index.ts";
import { Agent, createGateway, importConversation } from "../../src/index.ts";
import { resolveEndpoint } from "../../src/models/endpoint/endpoint.ts";
import { ask, modelOn } from "../models/endpoint/fixtures.ts";
import { errorReply } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { namedEvent, STREAM_WRITERS } from "../support/scripted-streams.ts";
import { agentOn, CALL, PICTURE, signing, weatherTool } from "./fixtures.ts";

const SCHEMA = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const TWO_CALLS = {
  text: "Looking.",
  toolCalls: ["Oslo", "Lima"].map((city) => ({ name: "weather", id: `call_${city}`, input: { city } })),
};
/** Both results have a picture, and Lima's is an error. */
const mapTool = weatherTool({
  execute: ({ city }) => new ToolOutput(city, { isError: city === "Lima", attachments: [PICTURE] }),
});
const withMention = (text) => `${text}\n[Attached for the user: image/png, about 3 bytes]`;
const SETTINGS = {
  systemPrompt: "Be brief.",
  tools: [mapTool],
  modelOptions: { temperature: 1, maxTokens: 4000, seed: 7, reasoningEffort: "low" },
};
const QUESTION = { role: "user", content: [{ type: "text", text: "Here?" }, PICTURE] };

test("Responses gets the whole history, and is asked to keep nothing", async () => {
  const { agent, lastBody } = await agentOn([TWO_CALLS, "Wet."], { api: "responses", ...SETTINGS });
  await agent.run(QUESTION);
  const picture = { type: "input_image", image_url: "data:image/png;base64,AAAA", detail: "auto" };
  const call = (city) => ({
    type: "function_call",
    call_id: `call_${city}`,
    name: "weather",
    arguments: `{"city":"${city}"}`,
  });
  const output = (city, text) => ({
    type: "function_call_output",
    call_id: `call_${city}`,
    output: [{ type: "input_text", text: withMention(text) }, picture],
  });
  expect(lastBody()).toEqual({
    model: "scripted",
    instructions: "Be brief.",
    input: [
      { type: "message", role: "user", content: [{ type: "input_text", text: "Here?" }, picture] },
      { type: "message", role: "assistant", content: "Looking." },
      call("Oslo"),
      call("Lima"),
      output("Oslo", "Oslo"),
      output("Lima", "Error: Lima"),
    ],
    tools: [
      { type: "function", name: "weather", description: "The weather.", parameters: SCHEMA, strict: false },
    ],
    store: false,
    include: ["reasoning.encrypted_content"],
    stream: true,
    temperature: 1,
    max_output_tokens: 4000,
    reasoning: { effort: "low", summary: "auto" },
  });
});

test("Messages gets results first, an error's picture after them, and a mark for the cache", async () => {
  const { agent, lastBody } = await agentOn([TWO_CALLS, "Wet."], { api: "messages", ...SETTINGS });
  await agent.run(QUESTION);
  const picture = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
  const text = (said) => ({ type: "text", text: said });
  const call = (city) => ({ type: "tool_use", id: `call_${city}`, name: "weather", input: { city } });
  expect(lastBody()).toEqual({
    model: "scripted",
    system: "Be brief.",
    messages: [
      { role: "user", content: [text("Here?"), picture] },
      { role: "assistant", content: [text("Looking."), call("Oslo"), call("Lima")] },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "call_Oslo", content: [text(withMention("Oslo")), picture] },
          { type: "tool_result", tool_use_id: "call_Lima", content: withMention("Lima"), is_error: true },
          picture,
        ],
      },
    ],
    tools: [{ name: "weather", description: "The weather.", input_schema: SCHEMA }],
    max_tokens: 4000,
    cache_control: { type: "ephemeral" },
    stream: true,
    temperature: 1,
    thinking: { type: "adaptive", display: "summarized" },
    output_config: { effort: "low" },
  });
});

test.each([
  ["responses", "required", "required"],
  ["responses", { name: "weather" }, { type: "function", name: "weather" }],
  ["messages", "required", { type: "any" }],
  ["messages", "none", { type: "none" }],
  ["messages", { name: "weather" }, { type: "tool", name: "weather" }],
])("%s spells the tool choice %j, and reads it back", async (api, toolChoice, written) => {
  const { agent, lastBody } = await agentOn(["Hi"], { api, toolChoice });
  await agent.run("Hi");
  expect(lastBody().tool_choice).toEqual(written);
  expect(readRequest(lastBody()).toolChoice).toEqual(toolChoice);
});

describe.each(API_NAMES)("through %s", (api) => {
  test.each(["native", "xml"])(
    "a call runs under %s, and the usage counts the cache once",
    async (protocol) => {
      const call = protocol === "xml" ? { text: xmlCall("weather", { city: "Oslo" }) } : CALL;
      const usage = { input: 120, output: 30, cached: 100 };
      const { agent, endpoint, notices } = await agentOn(signing(call, { text: "Wet.", usage }), {
        api,
        protocol,
      });
      const result = await agent.run("Weather?");
      expect(result).toMatchObject({ outputText: "Wet.", toolCalls: [{ output: "Rain in Oslo" }] });
      expect(result.messages.at(-1).turn.usage).toEqual({
        inputTokens: 120,
        outputTokens: 30,
        cacheReadTokens: 100,
      });
      expect(endpoint.requests.map(({ path }) => path)).toEqual(Array(2).fill(`/v1${APIS[api].path}`));
      expect(notices).toEqual([]);
    },
  );

  test("half a surrogate pair is never sent, and a backslash before the same letters is", async () => {
    const half = "😀".slice(0, 1);
    const call = { toolCalls: [{ name: "weather", input: { city: half } }] };
    const { agent, lastBody } = await agentOn([call, "Hi"], { api, systemPrompt: `😀 \\ud83d ${half}` });
    await agent.run(half);
    const { messages } = readRequest(lastBody());
    expect(messages.map(({ blocks }) => blocks[0].text)).toEqual([
      "😀 \\ud83d �",
      "�",
      '{"city":"�"}',
      "Rain in �",
    ]);
  });

  test("a request costs in the inspector, and imports, as it does through the others", async () => {
    const [sent, usual] = await Promise.all(
      [api, "chat-completions"].map(async (name) => {
        const { agent, lastBody } = await agentOn([CALL, "Wet."], {
          api: name,
          systemPrompt: "Be brief. ".repeat(500),
        });
        await agent.run("Weather?");
        return lastBody();
      }),
    );
    const textShares = (body) =>
      breakdownOf(readRequest(body), {}).shares.filter(({ category }) => category !== "tool");
    expect(textShares(sent)).toEqual(textShares(usual));
    expect(textShares(sent)[0].tokens).toBeGreaterThan(1000);
    const [imported, expected] = await Promise.all(
      [sent, usual].map((body) => importConversation(JSON.stringify(body))),
    );
    expect(imported.messages.map(({ content }) => content)).toEqual(
      expected.messages.map(({ content }) => content),
    );
    expect([imported.systemPrompt, imported.tools, imported.omissions]).toEqual([
      expected.systemPrompt,
      expected.tools,
      [],
    ]);
  });

  test("another API's stream is named, and not retried", async () => {
    const other = API_NAMES.find((name) => name !== api);
    const { model, endpoint } = await modelOn(
      () => ({ body: STREAM_WRITERS[`/v1${APIS[other].path}`]({ text: "Hi" }, 1) }),
      { api },
    );
    expect((await ask(model)).failure).toMatchObject({
      code: "wrong-url",
      message: expect.stringContaining(APIS[other].label),
    });
    expect(endpoint.requests).toHaveLength(1);
  });
});

test.each(["responses", "messages"])("%s carries a result's picture in XML mode too", async (api) => {
  const replies = [xmlCall("weather", { city: "Oslo" }), "Wet."];
  const { agent, lastBody } = await agentOn(replies, { api, protocol: "xml", tools: [mapTool] });
  await agent.run("Weather?");
  expect(readRequest(lastBody()).messages.at(-1).blocks.at(-1).image).toEqual(PICTURE);
});

test("one conversation moves across the APIs, in the middle of a run too", async () => {
  const { agent, endpoint } = await agentOn(signing(CALL, { text: "One." }, CALL, { text: "Two." }));
  agent.subscribe(
    (event) =>
      event.type === "tool-started" && agent.setApi(endpoint.requests.length < 2 ? "responses" : "messages"),
  );
  await agent.run("Weather?");
  expect(await agent.continue("Again?")).toMatchObject({ status: "completed", outputText: "Two." });
  expect(endpoint.requests.map(({ path }) => path.slice(4))).toEqual([
    "chat/completions",
    "responses",
    "responses",
    "messages",
  ]);
});

test("an API that does not exist is refused by name", () => {
  expect(() => new Agent({ providerId: "openai", modelId: "m", api: "gemini" })).toThrow(
    /"gemini".*responses, messages/,
  );
});

test("a wrapper of a Messages model sees Chat Completions, and what it changes is sent", async () => {
  const { endpoint, place, lastBody } = await agentOn(signing(CALL, { text: "Wet." }, { text: "Yes." }));
  const inner = createGateway({ providerConfigs: [{ ...place, api: "messages" }] }).createAgentModel(place);
  const seen = [];
  let censor = (text) => text;
  const stream = (request, options) => {
    seen.push(request.messages.map(({ role }) => role));
    return inner.stream(JSON.parse(censor(JSON.stringify(request))), { ...options });
  };
  const agent = new Agent({ model: { ...inner, stream }, tools: [weatherTool()] });
  await agent.run("Weather?");
  expect(seen.at(-1)).toEqual(["user", "assistant", "tool"]);
  expect(lastBody().messages[1].content[0].type).toBe("thinking");

  censor = (text) => text.replaceAll("Oslo", "X");
  expect((await agent.continue("Sure?")).outputText).toBe("Yes.");
  expect(JSON.stringify(lastBody())).not.toContain("Oslo");
  expect(endpoint.requests).toHaveLength(3);
});

test("a wrapper that adds a system message keeps the reasoning, the pictures and the error marks", async () => {
  const { place, lastBody } = await agentOn(signing(TWO_CALLS));
  const inner = createGateway({ providerConfigs: [{ ...place, api: "messages" }] }).createAgentModel(place);
  const stream = (request, options) =>
    inner.stream(
      { ...request, messages: [{ role: "system", content: "Be kind." }, ...request.messages] },
      options,
    );
  await new Agent({ model: { ...inner, stream }, tools: [mapTool] }).run("Weather?");
  expect(lastBody()).toMatchObject({
    system: "Be kind.",
    messages: [
      {},
      { content: [{ type: "thinking" }, {}, {}, {}] },
      { content: [{}, { is_error: true }, { type: "image" }] },
    ],
  });
});

test("a reply that Messages pauses is sent back, and goes on", async () => {
  const search = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query: "Oslo" } };
  const usage = { input_tokens: 10, output_tokens: 5 };
  const paused = {
    body: {
      type: "message",
      content: [{ type: "text", text: "Searching." }, search],
      stop_reason: "pause_turn",
      usage,
    },
  };
  const { agent, endpoint, lastBody } = await agentOn(
    [paused, { text: "Wet.", usage: { input: 20, output: 1 } }],
    {
      api: "messages",
    },
  );
  expect(await agent.run("Weather?")).toMatchObject({
    outputText: "Searching.\n\nWet.",
    iterations: 1,
    usage: { inputTokens: 30, outputTokens: 6 },
  });
  expect(lastBody().messages.at(-1)).toEqual({ role: "assistant", content: paused.body.content });
  endpoint.enqueue("Yes.");
  await agent.run("Sure?");
  expect(lastBody().messages[1].content).toEqual([...paused.body.content, { type: "text", text: "Wet." }]);
});

test.each([
  ["messages", namedEvent("error", { error: { type: "overloaded_error", message: "Overloaded" } })],
  ["messages", namedEvent("error", { error: { type: "rate_limit_error", message: "Too fast" } })],
  [
    "responses",
    namedEvent("response.failed", { response: { error: { code: "server_error", message: "Oops" } } }),
  ],
])("%s: a passing error inside a stream is retried", async (api, body) => {
  const { model } = await modelOn([{ body }, "Hi"], { api });
  expect(await ask(model)).toMatchObject({ text: "Hi", notices: [{ code: "retry" }] });
});

test("a Responses reply that used up its token limit was cut off, whatever its status", async () => {
  const { model } = await modelOn([{ text: "Once", usage: { input: 9, output: 20 } }], { api: "responses" });
  expect((await ask(model, undefined, { sampling: { maxTokens: 20 } })).finishReason).toBe("max-tokens");
});

describe("headers", () => {
  const headersOf = ({ api, ...config }) =>
    resolveEndpoint({ apiKey: "sk-secret-1", ...config }, APIS[api]).maskedHeaders;
  const KEY = { authorization: "Bearer $API_KEY" };
  const MESSAGES = { ...KEY, "x-api-key": "$API_KEY", "anthropic-version": "2023-06-01" };

  test.each([
    [{ baseUrl: "https://relay.example/v1", api: "responses" }, KEY],
    [{ baseUrl: "https://relay.example/v1", api: "messages" }, MESSAGES],
    [{ providerId: "anthropic" }, { ...MESSAGES, "anthropic-dangerous-direct-browser-access": "true" }],
    [{ providerId: "ollama", api: "messages" }, KEY],
  ])("of %j", (config, expected) => expect(headersOf(config)).toEqual(expected));

  test.each(["openai", "anthropic"])(
    "the library's preset %s stays on Chat Completions",
    async (providerId) => {
      const { agent, endpoint } = await agentOn(["Hi"], { providerId });
      await agent.run("Hi");
      expect(endpoint.requests[0].path).toBe("/v1/chat/completions");
    },
  );

  test.each([
    ["https://a.example/v1/messages", "https://a.example/v1"],
    ["https://a.example/v1/responses/", "https://a.example/v1"],
    ["https://a.example/team/messages", "https://a.example/team/messages"],
  ])("%s is the base URL %s", (baseUrl, name) => expect(resolveEndpoint({ baseUrl }).name).toBe(name));
});

describe("thinking on a model that takes a budget", () => {
  const config = { api: "messages", modelOptions: { reasoningEffort: "medium" } };
  const old = (next) => (request) =>
    request.body.thinking?.type === "adaptive"
      ? errorReply(400, "adaptive thinking is not supported on this model")
      : next(request);

  test("is learnt from the refusal", async () => {
    const { agent, lastBody } = await agentOn(old(signing(CALL)), config);
    expect((await agent.run("Weather?")).status).toBe("completed");
    expect(lastBody().thinking).toEqual({ type: "enabled", budget_tokens: 8192 });
    expect(lastBody()).not.toHaveProperty("output_config");
  });

  test("rests while a series of calls has lost its thinking, and is back for the next question", async () => {
    const { agent, endpoint } = await agentOn(old(signing(CALL)), {
      ...config,
      tools: [weatherTool({ readOnly: true })],
    });
    agent.subscribe((event) => event.type === "tool-started" && agent.setMode("plan"));
    await agent.run("Weather?");
    await agent.continue("And?");
    expect(endpoint.requests.map(({ body }) => body.thinking?.type)).toEqual([
      "adaptive",
      "enabled",
      undefined,
      "enabled",
    ]);
  });
});
