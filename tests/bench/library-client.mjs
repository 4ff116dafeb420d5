// One sample: reads one reply with one client, and reports this process's CPU time for it.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { answerOf } from "./answer.mjs";

const [client, origin, kind, peerFolder] = process.argv.slice(2);
const DELTAS = 50_000;
const baseUrl = `${origin}/v1`;
const calling = kind === "call";
const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const tools = calling
  ? [{ type: "function", function: { name: "save", parameters: inputSchema } }]
  : undefined;
const body = (content) => ({ model: "bench", stream: true, messages: [{ role: "user", content }], tools });
const peer = (name) => import(pathToFileURL(createRequire(`${peerFolder}/`).resolve(name)));
const pieceOf = ({ choices: [{ delta }] }) => delta.content ?? delta.tool_calls?.[0].function.arguments ?? "";
const valueOf = (text) => (calling ? JSON.parse(text).text : text);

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
    const response = await fetch(`${baseUrl}/chat/completions`, {
      method: "POST",
      body: JSON.stringify(body(content)),
    });
    const decoder = new TextDecoder();
    let text = "";
    let rest = "";
    for await (const chunk of response.body) {
      const events = (rest + decoder.decode(chunk, { stream: true })).split("\n\n");
      rest = events.pop();
      for (const event of events) if (event !== "data: [DONE]") text += pieceOf(JSON.parse(event.slice(6)));
    }
    return valueOf(text);
  },
  native: () => ours("native"),
  xml: () => ours("xml"),
  async openai() {
    const { OpenAI } = await peer("openai");
    return async (content) => {
      let text = "";
      for await (const chunk of await new OpenAI({
        baseURL: baseUrl,
        apiKey: "none",
      }).chat.completions.create(body(content)))
        text += pieceOf(chunk);
      return valueOf(text);
    };
  },
  async vercel() {
    const [{ streamText, jsonSchema }, { createOpenAICompatible }] = await Promise.all([
      peer("ai"),
      peer("@ai-sdk/openai-compatible"),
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
const before = process.cpuUsage();
const text = await read(order(DELTAS));
const { user, system } = process.cpuUsage(before);
assert.equal(text.trim(), answerOf(DELTAS).trim());
process.send({ cpu: (user + system) / 1000 }, () => process.exit());
