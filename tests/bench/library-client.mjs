// One sample: reads one reply with one client, and reports this process's CPU time for it.
import assert from "node:assert/strict";
import { answerOf } from "./answer.mjs";
import { cpuTime, importPeer, report } from "./library-sample.mjs";
import { APIS } from "./mock-streams.mjs";

const [client, origin, api, kind] = process.argv.slice(2);
const DELTAS = 50_000;
const baseUrl = `${origin}/v1`;
const calling = kind === "call";
const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const tools = calling
  ? [{ type: "function", function: { name: "save", parameters: inputSchema } }]
  : undefined;
const valueOf = (text) => (calling ? JSON.parse(text).text : text);

async function openai() {
  const { OpenAI } = await import("openai");
  return new OpenAI({ baseURL: baseUrl, apiKey: "none" });
}

async function anthropic() {
  const { Anthropic } = await import("@anthropic-ai/sdk");
  return new Anthropic({ baseURL: origin, apiKey: "none" });
}

/** The least that a client has to know of each API, and its official SDK. */
const { history, pieceOf, sdk } = {
  "chat-completions": {
    history: "messages",
    pieceOf: ({ choices: [{ delta }] }) => delta.content ?? delta.tool_calls?.[0].function.arguments ?? "",
    sdk: async () => (await openai()).chat.completions,
  },
  responses: {
    history: "input",
    pieceOf: ({ delta }) => delta ?? "",
    sdk: async () => (await openai()).responses,
  },
  messages: {
    history: "messages",
    pieceOf: ({ delta }) => delta?.text ?? "",
    sdk: async () => (await anthropic()).messages,
  },
}[api];
const body = (content) => ({ model: "bench", stream: true, [history]: [{ role: "user", content }], tools });

async function ours(protocol) {
  const { Agent, createTool } = await import("wireloupe");
  const save = createTool({
    name: "save",
    inputSchema,
    lifecycle: { completesRun: true },
    execute: () => "Saved.",
  });
  return async (content) => {
    const agent = new Agent({
      providerId: "openai-compatible",
      baseUrl,
      modelId: "bench",
      api,
      protocol,
      tools: calling ? [save] : [],
    });
    agent.subscribe(() => {});
    const { toolCalls, outputText } = await agent.run(content);
    return calling ? toolCalls[0].input.text : outputText;
  };
}

const CLIENTS = {
  floor: () => async (content) => {
    const response = await fetch(baseUrl + APIS[api].path, {
      method: "POST",
      body: JSON.stringify(body(content)),
    });
    const decoder = new TextDecoder();
    let text = "";
    let rest = "";
    for await (const chunk of response.body) {
      const events = (rest + decoder.decode(chunk, { stream: true })).split("\n\n");
      rest = events.pop();
      for (const event of events)
        if (event !== "data: [DONE]") text += pieceOf(JSON.parse(event.slice(event.indexOf("{"))));
    }
    return valueOf(text);
  },
  native: () => ours("native"),
  xml: () => ours("xml"),
  async sdk() {
    const resource = await sdk();
    return async (content) => {
      let text = "";
      for await (const event of await resource.create(body(content))) text += pieceOf(event);
      return valueOf(text);
    };
  },
  async vercel() {
    const [{ streamText, jsonSchema }, { createOpenAICompatible }] = await Promise.all([
      importPeer("ai"),
      importPeer("@ai-sdk/openai-compatible"),
    ]);
    return async (prompt) => {
      const model = createOpenAICompatible({ name: "bench", baseURL: baseUrl })("bench");
      const result = streamText({
        model,
        prompt,
        tools: calling ? { save: { inputSchema: jsonSchema(inputSchema) } } : undefined,
      });
      await result.consumeStream();
      return calling ? (await result.toolCalls)[0].input.text : result.text;
    };
  },
};

const read = await CLIENTS[client]();
const order = (deltas) => `deltas=${deltas}${calling ? " call=yes" : ""}`;
// Node loads its HTTP client on first use, which is nobody's cost per delta.
await read(order(10));
const before = cpuTime();
const text = await read(order(DELTAS));
const cpu = cpuTime() - before;
assert.equal(text.trim(), answerOf(DELTAS).trim());
report({ cpu });
