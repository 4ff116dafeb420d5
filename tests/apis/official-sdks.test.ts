import Anthropic from "@anthropic-ai/sdk";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OpenAI } from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { ToolOutput } from "../../src/agent/tool.ts";
import { API_NAMES } from "../../src/apis/index.ts";
import { ask, modelOn } from "../models/endpoint/fixtures.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { agentOn, CALL, PICTURE, signing, weatherTool } from "./fixtures.ts";

const ROOT = join(import.meta.dirname, "../..");
const messages = [{ role: "user", content: "Hello" }];
const ofType = (items, wanted) => items.filter(({ type }) => type === wanted);

/** What the provider's own package makes of an endpoint's stream. */
const OFFICIAL = {
  async "chat-completions"(baseURL) {
    const stream = new OpenAI({ baseURL, apiKey: "none" }).chat.completions.stream({ model: "m", messages });
    const {
      choices: [{ message, finish_reason }],
      usage,
    } = await stream.finalChatCompletion();
    return {
      text: message.content ?? "",
      calls: (message.tool_calls ?? []).map(({ id, function: call }) => [
        id,
        call.name,
        JSON.parse(call.arguments),
      ]),
      tokens: [usage.prompt_tokens, usage.completion_tokens],
      cutOff: finish_reason === "length",
    };
  },
  async responses(baseURL) {
    const stream = new OpenAI({ baseURL, apiKey: "none" }).responses.stream({ model: "m", input: "Hello" });
    let text = "";
    stream.on("response.output_text.delta", ({ snapshot }) => (text = snapshot));
    const { output, usage, status } = await stream.finalResponse();
    return {
      text,
      reasoning: ofType(output, "reasoning").map((item) => [item.summary[0].text, item.encrypted_content]),
      calls: ofType(output, "function_call").map((call) => [
        call.call_id,
        call.name,
        JSON.parse(call.arguments),
      ]),
      tokens: [usage.input_tokens, usage.output_tokens],
      cutOff: status === "incomplete",
    };
  },
  async messages(url) {
    const client = new Anthropic({ baseURL: url.replace(/\/v1$/, ""), apiKey: "none" });
    const { content, usage, stop_reason } = await client.messages
      .stream({ model: "m", max_tokens: 99, messages })
      .finalMessage();
    return {
      text: ofType(content, "text")[0]?.text ?? "",
      reasoning: ofType(content, "thinking").map((block) => [block.thinking, block.signature]),
      calls: ofType(content, "tool_use").map(({ id, name, input }) => [id, name, input]),
      tokens: [usage.input_tokens + (usage.cache_read_input_tokens ?? 0), usage.output_tokens],
      cutOff: stop_reason === "max_tokens",
    };
  },
};

const usage = { input: 120, output: 30, cached: 100 };
const REPLIES = {
  "text in pieces": { text: ["奥斯陆", " is ", "wet.\n"], usage },
  "reasoning, text and two calls": {
    reasoning: ["Two ", "cities."],
    signature: "EqQB",
    text: "Looking.",
    toolCalls: [
      { id: "a", name: "weather", arguments: ['{"ci', 'ty":"Os', 'lo"}'] },
      { id: "b", name: "tides", input: {} },
    ],
    usage,
  },
  "a reply that is cut off": { text: "Once upon", finishReason: "length", usage },
};

describe.each(API_NAMES)("the official reader of %s", (api) => {
  test.each(Object.keys(REPLIES))("reads %s as we do", async (name) => {
    const { model, endpoint } = await modelOn(() => REPLIES[name], { api });
    const ours = await ask(model);
    const [{ signature, encrypted_content } = {}] = ours.verbatim?.items ?? [];
    expect(await OFFICIAL[api](endpoint.url)).toEqual({
      text: ours.text,
      // OpenAI's own Chat Completions has no field for it.
      ...(api !== "chat-completions" && {
        reasoning: ours.reasoning ? [[ours.reasoning, signature ?? encrypted_content]] : [],
      }),
      calls: ours.calls.map(({ id, name: tool, argumentsText }) => [id, tool, JSON.parse(argumentsText)]),
      tokens: [ours.usage.inputTokens, ours.usage.outputTokens],
      cutOff: ours.finishReason === "max-tokens",
    });
  });
});

const PARAMETER_TYPES = {
  "chat-completions": "OpenAI.ChatCompletionCreateParamsStreaming",
  responses: "OpenAI.Responses.ResponseCreateParamsStreaming",
  // The package speaks a later version of the API than we do, which has lost these two.
  messages: "Anthropic.MessageCreateParamsStreaming & { temperature?: number; top_p?: number }",
};

async function bodiesOf(api, protocol, toolChoice, reasoningEffort) {
  const execute = ({ city }) => new ToolOutput(city, { isError: city === "Lima", attachments: [PICTURE] });
  const calls =
    protocol === "xml"
      ? { text: xmlCall("weather", { city: "Oslo" }) }
      : { text: "Looking.", toolCalls: [...CALL.toolCalls, { name: "weather", input: { city: "Lima" } }] };
  const script = signing(
    ...[calls, { text: "Wet." }].map((reply) =>
      api === "chat-completions" ? { ...reply, reasoning: undefined } : reply,
    ),
  );
  const modelOptions = { temperature: 1, topP: 1, maxTokens: 2000, seed: 1, reasoningEffort };
  const tools = [weatherTool({ execute, readOnly: true })];
  const { agent, endpoint } = await agentOn(script, {
    api,
    protocol,
    tools,
    toolChoice,
    modelOptions,
    systemPrompt: "Be brief.",
  });
  await agent.run({ role: "user", content: [{ type: "text", text: "Here?" }, PICTURE] });
  // The last request has the same history without its reasoning.
  agent.setMode("plan");
  await agent.run("Sure?");
  expect(endpoint.requests).toHaveLength(3);
  return endpoint.requests.map(({ body }) => `(${JSON.stringify(body)}) satisfies ${PARAMETER_TYPES[api]};`);
}

test(
  "our requests fit the official types, and one with a wrong field does not",
  { timeout: 120_000 },
  async () => {
    const settings = [
      ["native", { name: "weather" }, "high"],
      ["native", "required", "none"],
      ["xml", undefined, "minimal"],
    ];
    const lines = await Promise.all(
      API_NAMES.flatMap((api) => settings.map((rest) => bodiesOf(api, ...rest))),
    );
    const wrong = `({ model: "m", input: "", stream: true, max_tokens: 1 }) satisfies ${PARAMETER_TYPES.responses};`;
    const imports = `import type Anthropic from "@anthropic-ai/sdk"; import type OpenAI from "openai";`;

    // Inside the project, so that the packages resolve.
    mkdirSync(join(ROOT, "node_modules/.cache"), { recursive: true });
    const folder = mkdtempSync(join(ROOT, "node_modules/.cache/requests-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "requests.ts"), [imports, wrong, ...lines.flat()].join("\n"));
    const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "preserve" };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["requests.ts"] }));
    const { stdout } = spawnSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")], {
      cwd: folder,
      encoding: "utf8",
    });
    expect(stdout.trim().split("\n")).toEqual([expect.stringMatching(/^requests\.ts\(2,.*max_tokens/)]);
  },
);
