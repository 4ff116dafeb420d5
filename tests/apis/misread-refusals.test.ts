import { describe, expect, test } from "vitest";
import { ToolOutput } from "../../src/agent/tool.ts";
import { API_NAMES, readRequest } from "../../src/apis/index.ts";
import { listModels } from "../../src/models/endpoint/catalogue.ts";
import { resolveEndpoint } from "../../src/models/endpoint/endpoint.ts";
import { readPieces } from "../models/endpoint/fixtures.ts";
import { deltaEvent, errorReply } from "../support/scripted-endpoint.ts";
import { agentOn, CALL, PICTURE, weatherTool } from "./fixtures.ts";

describe("a model that takes tools only through Responses", () => {
  const NO_EFFORT = errorReply(
    400,
    "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. Please use /v1/responses instead.",
    { param: "reasoning_effort" },
  );
  const NO_NONE = errorReply(
    400,
    "Unsupported value: 'reasoning_effort' does not support 'none' with this model.",
  );
  const ONLY = errorReply(
    404,
    "This model is only supported in v1/responses and not in v1/chat/completions.",
  );

  test.each([
    [
      "refuses an effort, and then none",
      ({ reasoning_effort }) => (reasoning_effort ? NO_NONE : NO_EFFORT),
      {},
      2,
    ],
    ["refuses the effort that the user chose", () => NO_EFFORT, { reasoningEffort: "high" }, 1],
    ["answers 404", () => ONLY, {}, 1],
  ])(
    "and %s is asked there, now and later, and the user is told",
    async (_, refuse, modelOptions, refusals) => {
      const replies = [CALL, "Wet."];
      const { agent, endpoint, notices, lastBody } = await agentOn(
        ({ path, body }) => (path === "/v1/responses" ? replies.shift() : refuse(body)),
        { modelOptions },
      );
      expect((await agent.run("Weather?")).outputText).toBe("Wet.");
      expect(endpoint.requests.map(({ path }) => path)).toEqual([
        ...Array(refusals).fill("/v1/chat/completions"),
        "/v1/responses",
        "/v1/responses",
      ]);
      expect(notices.at(-1).message).toContain("through the Responses API");
      expect(lastBody().reasoning?.effort).toBe(modelOptions.reasoningEffort);
    },
  );
});

test.each([
  ["wrong-model", "scripted", errorReply(404, "model: scripted", { type: "not_found_error" })],
  ["wrong-model", "scripted", errorReply(404, "No endpoints found for scripted.")],
  [
    "data-policy",
    "data policy",
    errorReply(404, "No endpoints found matching your data policy (Free model training)."),
  ],
  [
    "quota-spent",
    "used up",
    errorReply(429, "You exceeded your current quota.", { code: "insufficient_quota" }),
  ],
])("%s is named, and the base URL is not blamed", async (code, named, refusal) => {
  const { agent, endpoint } = await agentOn(() => refusal);
  const { error } = await agent.run("Hi");
  expect(error).toMatchObject({
    code,
    message: expect.stringContaining(named),
    remedy: expect.not.stringContaining("base URL"),
  });
  expect(endpoint.requests).toHaveLength(1);
});

test("a tool choice that no provider takes is left out", async () => {
  const refusal = errorReply(404, "No endpoints found that support the provided 'tool_choice' value.");
  const { agent } = await agentOn(({ body }) => (body.tool_choice ? refusal : "Hi"), {
    toolChoice: "required",
  });
  expect((await agent.run("Hi")).outputText).toBe("Hi");
});

test.each([
  errorReply(
    429,
    "You exceeded your current quota. For details, see: https://help.example/error-code#token-limit",
    { code: "insufficient_quota" },
  ),
  errorReply(429, "Rate limit reached on tokens per min (TPM): Limit 30000, Used 20000, Requested 15000."),
])("a limit per minute is waited out", async (refusal) => {
  const { agent, notices } = await agentOn([refusal, "Hi"]);
  expect([(await agent.run("Hi")).outputText, notices[0].code]).toEqual(["Hi", "retry"]);
});

test.each([429, 413])(
  "a request above a minute's allowance is compacted, under status %d",
  async (status) => {
    const refusal = errorReply(
      status,
      "Request too large for m on tokens per min (TPM): Limit 2000, Requested 5000.",
      { code: "rate_limit_exceeded" },
    );
    const tools = [weatherTool({ execute: () => "rain ".repeat(5000) })];
    const { agent, notices } = await agentOn([CALL, "Wet.", refusal, "Yes."], { tools });
    await agent.run("Weather?");
    const { outputText, messages } = await agent.run("Sure?");
    expect([outputText, notices.map(({ code }) => code), messages.at(-1).turn.contextLimit]).toEqual([
      "Yes.",
      ["compacted"],
      2000,
    ]);
  },
);

describe.each(API_NAMES)("a schema that %s refuses", (api) => {
  const withProperty = (to) => ({ type: "object", properties: { to }, required: ["to"] });
  const SOUND = {
    type: "object",
    properties: { code: { type: "string", pattern: "^[A-Z]+$", maxLength: 3 } },
    additionalProperties: false,
  };
  const EMAIL = withProperty({ type: "string", pattern: String.raw`^(?!\.)[\w.]+@[\w.]+$` });
  const BAD_REQUEST = { status: 400, body: "Bad Request", contentType: "text/plain" };

  async function runWith(inputSchema, offends, refusal, input = { to: "a@b.example" }) {
    const replies = [{ toolCalls: [{ name: "send_image", input }] }, "Done."];
    const tools = [weatherTool({ inputSchema: SOUND }), weatherTool({ name: "send_image", inputSchema })];
    const script = ({ body }) => (offends.test(JSON.stringify(body.tools)) ? refusal : replies.shift());
    const { agent, endpoint, notices, lastBody } = await agentOn(script, { api, tools });
    const result = await agent.run("Send it.");
    expect(result.outputText).toBe("Done.");
    expect(readRequest(lastBody()).tools[0].parameters).toEqual(SOUND);
    expect(notices.find(({ code }) => code === "request-adjusted").message).toContain(
      "plainer schema of send_image.",
    );
    return { result, refusals: endpoint.requests.length - 2, tools: readRequest(lastBody()).tools };
  }

  test.each([
    [
      "a lookaround",
      EMAIL,
      /\(\?!/,
      errorReply(
        400,
        "Invalid JSON schema: regex lookaround is not supported. Found at $.properties.to.pattern.",
      ),
    ],
    [
      "an open pattern",
      withProperty({ type: "string", pattern: "@" }),
      /"@"/,
      errorReply(400, "JSON schema conversion failed:\nPattern must start with '^' and end with '$'"),
    ],
    [
      "required on a property",
      withProperty({ type: "string", required: false }),
      /"required":false/,
      BAD_REQUEST,
    ],
    [
      "an empty choice",
      withProperty({ type: "string", enum: ["", "a@b.example"] }),
      /""/,
      errorReply(400, "tools[0].function_declarations[1].parameters.properties[to].enum[0]: cannot be empty"),
    ],
    [
      "an unknown keyword",
      withProperty({ const: "a@b.example" }),
      /const/,
      errorReply(
        400,
        `Unknown name "const" at 'tools[0].function_declarations[1].parameters.properties[0].value'`,
      ),
    ],
    [
      "an unknown format",
      withProperty({ type: "string", format: "idn-email" }),
      /idn-/,
      errorReply(400, "Invalid schema for function 'send_image': 'idn-email' is not supported."),
    ],
  ])(
    "for %s is sent plainer at the first try, and the other tool's stays whole",
    async (_, schema, offends, refusal) => {
      const { result, refusals } = await runWith(schema, offends, refusal);
      // An error that gives no cause gets the same request once more.
      expect([refusals, result.toolCalls.length]).toEqual([refusal === BAD_REQUEST ? 2 : 1, 1]);
    },
  );

  test("still judges the arguments", async () => {
    const refusal = errorReply(400, "regex lookaround is not supported");
    const { result } = await runWith(EMAIL, /\(\?!/, refusal, { to: "nobody" });
    expect([result.toolCalls, result.messages[2].content[0].outcome]).toEqual([[], "refused"]);
  });

  test("for an object inside it asks for that as text, which is read back", async () => {
    const refusal = errorReply(400, "tools.1.input_schema: nested objects need properties");
    const { result } = await runWith(withProperty({ type: "object" }), /"to":\{"type":"object"/, refusal, {
      to: '{"a":1}',
    });
    expect(result.toolCalls[0].input).toEqual({ to: { a: 1 } });
  });

  test("in every form costs only that tool", async () => {
    const refusal = errorReply(400, "Invalid schema for function 'send_image'.");
    const { tools } = await runWith(withProperty({ type: "string", minLength: 1 }), /send_image/, refusal);
    expect(tools.map(({ name }) => name)).toEqual(["weather"]);
  });
});

test.each([
  ["responses", "Output of tool call should be 'Input text'"],
  ["messages", "image input is not supported"],
])("a result's picture that %s refuses is only mentioned", async (api, words) => {
  const tools = [weatherTool({ execute: () => new ToolOutput("Rain", { attachments: [PICTURE] }) })];
  const replies = [CALL, "Wet."];
  const { agent } = await agentOn(
    ({ body }) => (JSON.stringify(body).includes("AAAA") ? errorReply(400, words) : replies.shift()),
    { api, tools },
  );
  expect((await agent.run("Weather?")).outputText).toBe("Wet.");
});

test.each([
  [
    "messages",
    { maxTokens: 9000 },
    "max_tokens: 9000 > 4096, which is the maximum allowed number of output tokens",
    { max_tokens: 4096 },
  ],
  ["messages", { temperature: 0 }, "`temperature` is deprecated for this model.", { temperature: undefined }],
  [
    "messages",
    { temperature: 0, topP: 0.5 },
    "`temperature` and `top_p` cannot both be specified.",
    { temperature: 0, top_p: undefined },
  ],
  [
    "messages",
    { reasoningEffort: "xhigh" },
    "This model does not support effort level 'xhigh'.",
    { output_config: { effort: "high" } },
  ],
  ["messages", {}, "cache_control: Extra inputs are not permitted", { cache_control: undefined }],
  [
    "responses",
    { reasoningEffort: "low" },
    "Your organization must be verified to generate reasoning summaries.",
    { reasoning: { effort: "low" } },
  ],
  [
    "responses",
    { reasoningEffort: "low" },
    "Unsupported parameter: 'reasoning.effort' is not supported with this model.",
    { reasoning: undefined },
  ],
  [
    "responses",
    { extraBody: { reasoning_effort: "low" } },
    "Unsupported parameter: 'reasoning_effort'.",
    { reasoning: { effort: "low" } },
  ],
])("%s with %j learns from: %s", async (api, modelOptions, words, expected) => {
  const { agent, lastBody } = await agentOn([errorReply(400, words), "Hi", "Hi"], { api, modelOptions });
  await agent.run("One.");
  await agent.run("Two.");
  for (const [field, value] of Object.entries(expected)) expect(lastBody()[field]).toEqual(value);
});

test("no error makes Responses store the conversation", async () => {
  const { agent, endpoint } = await agentOn(() => errorReply(400, "Try again with `store` set to true."), {
    api: "responses",
  });
  await agent.run("Hi");
  expect(endpoint.requests.map(({ body }) => body.store)).toEqual([false]);
});

test.each([
  [
    { prompt_tokens: 20, completion_tokens: 198, total_tokens: 623 },
    { inputTokens: 20, outputTokens: 603, reasoningTokens: 405 },
  ],
  [
    { prompt_tokens: 20, completion_tokens: 198, total_tokens: 218 },
    { inputTokens: 20, outputTokens: 198 },
  ],
  [
    { prompt_tokens: 20, completion_tokens: 5, total_tokens: 125, cache_read_input_tokens: 100 },
    { inputTokens: 120, outputTokens: 5, cacheReadTokens: 100 },
  ],
])("what only the total of %j counts is not lost", (usage, expected) => {
  expect(
    readPieces([deltaEvent({ content: "Hi" }, "stop"), `data: ${JSON.stringify({ usage })}\n\n`]).usage,
  ).toEqual(expected);
});

test("a list of models is read to its last page, with what a request depends on", async () => {
  const old = {
    id: "b",
    max_input_tokens: 200_000,
    max_tokens: 64_000,
    capabilities: { thinking: { types: { adaptive: { supported: false } } } },
  };
  const routes = {
    "/v1/models": { body: { data: [{ id: "a" }], has_more: true, last_id: "a" } },
    "/v1/models?after_id=a": { body: { data: [old], has_more: false, last_id: "b" } },
  };
  const { place } = await agentOn([], { server: { routes } });
  expect(await listModels(resolveEndpoint(place), new AbortController().signal)).toEqual([
    { id: "a" },
    { id: "b", contextLimit: 200_000, replyLimit: 64_000, needsThinkingBudget: true },
  ]);
});

describe("schemas, whatever the error is about besides", () => {
  const toolWith = (name, properties) => weatherTool({ name, inputSchema: { type: "object", properties } });
  const AHEAD = { type: "string", pattern: "^(?!a).*$" };
  const offered = (body) => readRequest(body).tools.map(({ name }) => name);

  test.each([
    "Invalid schema for function 'get_rate_limit': regex lookaround is not supported",
    "function_declarations[0].parameters.properties[api_key].pattern: invalid value",
    "Invalid tool schema: that pattern in tool get_rate_limit is not supported",
    "Regex parsing error: look-around is not supported",
  ])("%s", async (words) => {
    const script = ({ body }) => (JSON.stringify(body).includes("(?!") ? errorReply(400, words) : "Hi");
    const { agent } = await agentOn(script, { tools: [toolWith("get_rate_limit", { api_key: AHEAD })] });
    expect((await agent.run("Hi")).outputText).toBe("Hi");
  });

  test.each(["Bad Request", "tools.0.input_schema.properties: Property keys should match a pattern"])(
    "a parameter's name that is refused as %s costs only its tool",
    async (words) => {
      const tools = [toolWith("odd", { "a[]": { type: "string" } }), weatherTool()];
      const script = ({ body }) => (offered(body).includes("odd") ? errorReply(400, words) : "Hi");
      const { agent, lastBody } = await agentOn(script, { tools });
      expect([(await agent.run("Hi")).outputText, offered(lastBody())]).toEqual(["Hi", ["weather"]]);
    },
  );

  test("thirty tools that are refused one at a time are all mended", async () => {
    const tools = Array.from({ length: 30 }, (_, at) => toolWith(`tool_${at}`, { to: AHEAD }));
    const script = ({ body }) => {
      const bad = readRequest(body).tools.find(({ json }) => json.includes("(?!"));
      return bad ? errorReply(400, `Invalid schema for function '${bad.name}': lookaround`) : "Hi";
    };
    const { agent, lastBody } = await agentOn(script, { tools });
    expect([(await agent.run("Hi")).outputText, offered(lastBody()).length]).toEqual(["Hi", 30]);
  });
});

describe("a refusal that is about one request teaches nothing about the model", () => {
  const tools = [
    weatherTool({
      inputSchema: { type: "object", properties: { city: { type: "string", maxLength: 9 } } },
      execute: () => new ToolOutput("Rain", { attachments: [PICTURE] }),
    }),
  ];
  test.each([
    "Provider returned error",
    "You uploaded an unsupported image. Please make sure that it has one of these formats: png.",
    "'max_tokens' is too large: 8192. Your request has 32000 input tokens.",
  ])("%s", async (words) => {
    const { agent, endpoint, lastBody } = await agentOn([CALL, errorReply(400, words), "Wet.", "Yes."], {
      api: "messages",
      tools,
    });
    await agent.run("Weather?");
    await agent.run("Sure?");
    expect(endpoint.requests).toHaveLength(4);
    expect(lastBody()).toMatchObject({
      ...endpoint.requests[1].body,
      messages: expect.arrayContaining(endpoint.requests[1].body.messages),
    });
  });
});

test.each([
  [
    "turns reasoning off instead",
    ({ reasoning_effort }) => reasoning_effort === "none",
    { outputText: "Hi" },
  ],
  [
    "reports the first refusal",
    () => false,
    { error: { message: expect.stringContaining("Function tools") } },
  ],
])("behind a relay without Responses, a demand for it %s", async (_, accepts, expected) => {
  const demand = errorReply(
    400,
    "Function tools with reasoning_effort are not supported. Use the Responses endpoint.",
  );
  const server = { routes: { "/v1/responses": errorReply(404, "Not Found") } };
  const { agent } = await agentOn(({ body }) => (accepts(body) ? "Hi" : demand), {
    server,
    modelOptions: { reasoningEffort: "low" },
  });
  expect(await agent.run("Hi")).toMatchObject(expected);
});
