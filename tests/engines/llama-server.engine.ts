import { afterAll, beforeAll, expect, test } from "vitest";
import { Agent, createTool } from "../../src/index.ts";
import { ANSWER, scriptedGguf } from "../support/local/scripted-gguf.ts";
import { startLlamaServer } from "./llama-server.ts";

const CONTEXT = 4096;
let server: Awaited<ReturnType<typeof startLlamaServer>>;

beforeAll(async () => {
  server = await startLlamaServer(scriptedGguf(), CONTEXT);
});
afterAll(() => server?.close());

function createAgent(protocol: "xml" | "native") {
  const clock = createTool({
    name: "get_current_time",
    description: "The time in a city.",
    inputSchema: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
    execute: ({ city }) => `Noon in ${String(city)}`,
  });
  const baseUrl = `${server.origin}/v1`;
  return new Agent({
    providerId: "openai-compatible",
    baseUrl,
    modelId: "scripted",
    protocol,
    tools: [clock],
  });
}

test.each([
  ["native", "Tokyo"],
  ["xml", "Paris"],
] as const)("llama-server completes a tool call under %s", async (protocol, city) => {
  const result = await createAgent(protocol).run("What time is it?");
  expect(result).toMatchObject({ status: "completed", outputText: ANSWER, iterations: 2 });
  expect(result.toolCalls).toEqual([
    { name: "get_current_time", input: { city }, output: `Noon in ${city}`, isError: false },
  ]);
  expect(result.usage.inputTokens).toBeGreaterThan(100);
});

test("llama-server takes a history that was made under the other protocol", async () => {
  const agent = createAgent("xml");
  await agent.run("What time is it?");
  agent.setProtocol("native");
  const result = await agent.continue("And now?");
  expect(result).toMatchObject({ status: "completed", toolCalls: [{ input: { city: "Tokyo" } }] });
});

test("llama-server's overflow is recognized", async () => {
  const result = await createAgent("native").run("9 ".repeat(CONTEXT));
  expect(result).toMatchObject({ status: "failed", error: { code: "context-overflow" } });
});
