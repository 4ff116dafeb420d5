import { expect, test } from "vitest";
import type { Sampling } from "../../../src/agent/settings.ts";
import type { ChatRequest } from "../../../src/apis/chat-completions/chat-request.ts";
import { errorReply, type ReceivedRequest, type ScriptedResponse } from "../../support/scripted-endpoint.ts";
import { refusalOf } from "../../support/strict-provider.ts";
import { ask, HELLO, modelOn, WITH_TOOLS } from "./fixtures.ts";

type Body = ReceivedRequest["body"];

function afterCall(assistant: object = {}): ChatRequest {
  const call = { id: "abcdefghi", type: "function" as const, function: { name: "look", arguments: "{}" } };
  return {
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Look." },
      { role: "assistant", content: "", tool_calls: [call], ...assistant },
      { role: "tool", tool_call_id: call.id, content: "A cat." },
    ],
  };
}

const has = (text: string) => (body: Body) => JSON.stringify(body).includes(text);
const lacks = (text: string) => (body: Body) => !has(text)(body);

interface Row {
  name: string;
  refusal: ScriptedResponse;
  request?: ChatRequest;
  sampling?: Sampling;
  accepts(this: void, body: Body): boolean;
  /** Refusals before the endpoint is content. */
  refusals?: number;
}

const ROWS: Row[] = [
  {
    name: "call ids become nine letters or digits",
    refusal: errorReply(400, "Tool call id was abcdefghi but must be a-z, A-Z, 0-9, with a length of 9."),
    request: afterCall(),
    accepts: (body) => JSON.stringify(body).split('"call00000"').length === 3,
  },
  {
    name: "max_tokens becomes max_completion_tokens",
    refusal: errorReply(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    sampling: { maxTokens: 50 },
    accepts: (body) => body.max_completion_tokens === 50 && !("max_tokens" in body),
  },
  {
    name: "max_completion_tokens becomes max_tokens",
    refusal: {
      status: 422,
      body: {
        message: {
          detail: [{ loc: ["body", "max_completion_tokens"], msg: "Extra inputs are not permitted" }],
        },
      },
    },
    sampling: { extraBody: { max_completion_tokens: 50 } },
    accepts: (body) => body.max_tokens === 50 && !("max_completion_tokens" in body),
  },
  {
    name: "temperature is left out, and nothing else",
    refusal: errorReply(400, "Only the default (1) value is supported.", { param: "temperature" }),
    sampling: { temperature: 0.2, seed: 7 },
    accepts: (body) => !("temperature" in body) && body.seed === 7,
  },
  {
    name: "stream_options is left out",
    refusal: {
      status: 400,
      body: [{ error: { message: 'Unknown name "stream_options": cannot find field.' } }],
    },
    accepts: lacks("stream_options"),
  },
  {
    name: "a refused tool_choice is left out, and the tools stay",
    refusal: errorReply(400, "This model does not support this tool_choice"),
    request: { ...WITH_TOOLS, tool_choice: "required" },
    accepts: (body) => body.tools?.length === 1 && !body.tool_choice,
  },
  {
    name: "reasoning effort is turned off beside tools",
    refusal: errorReply(
      400,
      "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'.",
    ),
    request: WITH_TOOLS,
    accepts: (body) => body.reasoning_effort === "none",
  },
  {
    name: "a foreign call gets blank reasoning",
    refusal: errorReply(400, "The `reasoning_content` in the thinking mode must be passed back to the API."),
    request: afterCall(),
    accepts: has('"reasoning_content":" "'),
  },
  {
    name: "a foreign call becomes text when blank reasoning is refused too",
    refusal: errorReply(400, "Missing `reasoning_content` field in the assistant message."),
    request: afterCall(),
    accepts: (body) => lacks("tool_calls")(body) && has("A cat.")(body) && refusalOf(body) === undefined,
    refusals: 2,
  },
  {
    name: "a foreign call gets a placeholder signature",
    refusal: errorReply(400, "Function call is missing a thought_signature in functionCall parts."),
    request: afterCall(),
    accepts: has("skip_thought_signature_validator"),
  },
  {
    name: "reasoning is not sent back",
    refusal: errorReply(400, "'messages.2' : property 'reasoning_content' is unsupported"),
    request: afterCall({ reasoning_content: "Hm." }),
    accepts: (body) => lacks("Hm.")(body) && has("tool_calls")(body),
  },
  {
    name: "empty content becomes null",
    refusal: errorReply(400, "messages: text content blocks must be non-empty"),
    request: afterCall(),
    accepts: has('"content":null'),
  },
  {
    name: "null content becomes empty",
    refusal: errorReply(400, "invalid message content type: <nil>"),
    request: afterCall({ content: null }),
    accepts: has('"content":""'),
  },
  {
    name: "the system prompt joins the first message, after a template's 500",
    refusal: errorReply(500, "System role not supported"),
    request: afterCall(),
    accepts: ({ messages: [first] }) => first?.role === "user" && first.content === "Be brief.\n\nLook.",
  },
];

test.each(ROWS)(
  "$name: the user is told, and it is remembered",
  async ({ refusal, request, sampling = {}, accepts, refusals = 1 }) => {
    const { model, endpoint } = await modelOn(({ body }) => (accepts(body) ? "Hi" : refusal));
    const before = structuredClone(request);
    const first = await ask(model, request, { sampling });
    expect(first.text).toBe("Hi");
    expect(first.notices.map(({ code }) => code)).toEqual(Array(refusals).fill("request-adjusted"));
    expect(request).toEqual(before);

    expect(await ask(model, request, { sampling })).toMatchObject({ text: "Hi", notices: [] });
    expect(endpoint.requests).toHaveLength(refusals + 2);
  },
);

test("a change that did not help is tried once and not remembered", async () => {
  const refusal = errorReply(400, "seed is not supported");
  const { model, endpoint } = await modelOn([refusal, refusal, "Hi"]);
  expect((await ask(model, HELLO, { sampling: { seed: 1 } })).failure?.code).toBe("request-refused");
  await ask(model, HELLO, { sampling: { seed: 1 } });
  expect(endpoint.requests.map(({ body }) => body.seed)).toEqual([1, undefined, 1]);
});

test("a value out of range is left out, and a better one is sent", async () => {
  const { model, endpoint } = await modelOn([
    errorReply(400, "temperature must be between 0 and 1"),
    "Hi",
    "Hi",
  ]);
  await ask(model, HELLO, { sampling: { temperature: 3 } });
  await ask(model, HELLO, { sampling: { temperature: 0.5 } });
  expect(endpoint.requests.map(({ body }) => body.temperature)).toEqual([3, undefined, 0.5]);
});

test.each([
  ["an ordinary word that is also a field", "The user must stop doing that."],
  ["the tools", "The list of tools is too long."],
  ["the messages", "messages is malformed."],
])("a complaint about %s changes nothing", async (_, words) => {
  const { model, endpoint } = await modelOn([errorReply(400, words), "Hi"]);
  const { failure } = await ask(model, WITH_TOOLS, { sampling: { extraBody: { user: "u", stop: ["x"] } } });
  expect(failure?.message).toContain(words);
  expect(endpoint.requests).toHaveLength(1);
});
