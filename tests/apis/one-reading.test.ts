import { afterEach, expect, test, vi } from "vitest";
import { partsOf, textOf } from "../../src/agent/message.ts";
import { joinedResponse, ResponseLines } from "../../src/analysis/response-lines.ts";
import { APIS } from "../../src/apis/index.ts";
import { Agent, createTool, importConversation } from "../../src/index.ts";
import { ask, modelOn, STREAM_CASES } from "../models/endpoint/fixtures.ts";
import TOOLS from "../protocols/tools.json";

const tools = TOOLS.filter((tool) => !("server" in tool)).map(({ function: { parameters, ...tool } }) =>
  createTool({ ...tool, inputSchema: parameters, execute: () => "" }),
);

afterEach(() => void vi.unstubAllGlobals());

/** The first reply of a live run, and the request that it answered. */
async function runLive({ api, status, contentType, body }) {
  let sent;
  vi.stubGlobal("fetch", async (_, request) => {
    sent ??= request.body;
    return new Response(body, { status, headers: { "content-type": contentType } });
  });
  const config = { providerId: "openai-compatible", baseUrl: "http://127.0.0.1/v1", modelId: "m", api };
  const agent = new Agent({ ...config, tools, hooks: { afterModel: () => ({ stop: true }) } });
  // A failure that is worth a retry has been read by then.
  agent.subscribe((event) => event.code === "retry" && agent.abort());
  const { messages } = await agent.run("Go.");
  return { sent, reply: messages.find(({ role }) => role === "assistant") ?? { content: [] } };
}

function gist(message) {
  return {
    // An import marks where a capture was cut.
    text: textOf(message).replace(/…$/, ""),
    reasoning: partsOf(message, "reasoning").map(({ text }) => text),
    calls: partsOf(message, "tool-call").map(({ toolName, rawInput }) => [toolName, rawInput]),
    usage: message.turn?.usage,
  };
}

test.each(STREAM_CASES)("$api: $name imports as it ran", async (sample) => {
  const { sent, reply } = await runLive(sample);
  const entry = {
    request: { method: "POST", url: `http://127.0.0.1/v1${APIS[sample.api].path}`, postData: { text: sent } },
    response: { status: sample.status, content: { text: sample.body } },
  };
  const { messages } = await importConversation(JSON.stringify({ log: { entries: [entry] } }));
  expect(gist(messages[1] ?? { content: [] })).toEqual(gist(reply));
});

test.each(STREAM_CASES)("$api: $name is inspected as it ran", async ({ api, ...sample }) => {
  const { model } = await modelOn(() => sample, { api });
  const { text, reasoning, calls, usage } = await ask(model);
  const lines = new ResponseLines().read({ response: sample.body, arrivals: [] }, true);
  const joined = joinedResponse(sample.body, lines);
  const shown = (wanted) => joined.filter(({ kind }) => kind === wanted).map((meaning) => meaning.text);
  const onLines = (wanted) =>
    lines
      .flatMap(({ meanings }) => meanings.filter(({ kind }) => kind === wanted).map((it) => it.text))
      .join("");

  expect([shown("text").join(""), onLines("text")]).toEqual([text, text]);
  expect([shown("reasoning").join(""), onLines("reasoning")]).toEqual([reasoning, reasoning]);
  expect(shown("call")).toEqual(calls.map(({ name }) => name));
  expect(shown("arguments")).toEqual(calls.map(({ argumentsText }) => argumentsText));
  expect(shown("usage")).toEqual(usage ? [`${usage.inputTokens} → ${usage.outputTokens}`] : []);
});
