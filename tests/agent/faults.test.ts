import { afterEach, expect, test, vi } from "vitest";
import { Agent, createTool } from "../../src/index.ts";
import { never, scriptedModel } from "../support/scripted-model.ts";

const circular = {};
circular.self = circular;

/** An agent whose model calls its one tool and then answers. */
function calling(input, tool, config = {}) {
  const model = scriptedModel([{ calls: [["act", input]] }, "Done."]);
  const tools = [createTool({ name: "act", execute: () => "ok", ...tool })];
  return new Agent({ model, tools, ...config });
}

afterEach(() => vi.useRealTimers());

test.each(["onEvent", "afterRun"])("an %s hook that hangs cannot hold an aborted run", async (point) => {
  vi.useFakeTimers();
  const agent = new Agent({ model: scriptedModel([never]), hooks: { [point]: never } });
  const running = agent.run("Go");
  agent.abort();
  await vi.runAllTimersAsync();
  expect((await running).status).toBe("aborted");
});

test("a reason or a throw that JSON cannot hold ends things like any other", async () => {
  const thrown = await calling({}, { execute: () => Promise.reject(circular) }).run("Go");
  expect(thrown).toMatchObject({ status: "completed", toolCalls: [{ isError: true }] });

  const agent = new Agent({ model: scriptedModel([never]) });
  const running = agent.run("Go");
  agent.abort(circular);
  expect((await running).status).toBe("aborted");
});

test("a tool that an abort cuts short finishes, and is among the run's calls", async () => {
  const agent = calling({}, { execute: () => (agent.abort(), never()) });
  const events = [];
  agent.subscribe(({ type }) => events.push(type));
  const { toolCalls, messages } = await agent.run("Go");
  expect(toolCalls).toMatchObject([{ name: "act", isError: true }]);
  expect(events.slice(-4)).toEqual(["tool-started", "tool-finished", "message-added", "run-finished"]);
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
});

test("a result too deep to clone is kept as text", async () => {
  const deep = "[".repeat(1000) + "]".repeat(1000);
  const { toolCalls } = await calling({}, { execute: () => JSON.parse(deep) }).run("Go");
  expect(toolCalls[0].output).toBe(deep);
});

test.each([
  ["a foreign regex", { required: ["b"], properties: { a: { pattern: "\\_" } } }, { a: "x" }],
  [
    "draft 3's required",
    { properties: { a: { type: "object", required: true }, b: false } },
    { a: {}, b: 1 },
  ],
  ["half a surrogate pair", { additionalProperties: false }, '{"\\ud800": 1}'],
  ["very many problems", { properties: { a: { items: { type: "string" } } } }, { a: Array(80_000).fill(1) }],
])("%s does not switch validation off", async (_, inputSchema, input) => {
  expect(await calling(input, { inputSchema }).run("Go")).toMatchObject({
    status: "completed",
    toolCalls: [],
  });
});

test("a hook's policy asks for approval of one call", async () => {
  const hooks = { beforeTool: () => ({ policy: { autoApprove: false } }) };
  const requestToolApproval = vi.fn(() => ({ approved: false }));
  expect((await calling({}, {}, { hooks, requestToolApproval }).run("Go")).toolCalls).toEqual([]);
  expect(requestToolApproval).toHaveBeenCalledOnce();
});

test("neither a hook nor the caller changes the history in place", async () => {
  const hooks = { beforeTool: ({ input }) => void (input.n = 2) };
  const agent = calling({ n: 1 }, { execute: (input) => input }, { hooks, agentId: "mine" });
  const result = await agent.run("Go");
  expect(result).toMatchObject({ agentId: "mine", toolCalls: [{ output: { n: 2 } }] });
  result.messages[0].content[0].text = "Changed";
  result.toolCalls[0].output.n = 3;
  expect(agent.snapshot().messages.map(({ content }) => content[0])).toMatchObject([
    { text: "Go" },
    { input: { n: 1 } },
    { output: { n: 2 }, editedInput: { n: 2 } },
    { text: "Done." },
  ]);
});

test.each([{ model: "gpt" }, { maxIterations: "3" }, { tools: {} }, { hooks: [] }, { mode: "Plan" }])(
  "the config %j is refused by name",
  (config) => {
    expect(() => new Agent({ model: scriptedModel([]), ...config })).toThrow(
      `config's ${Object.keys(config)[0]}`,
    );
  },
);

test.each([
  ["a text part without text", { role: "user", content: [{ type: "text" }] }],
  ["an image without data", { role: "user", content: [{ type: "image", mediaType: "image/png" }] }],
  ["a turn without a model", { role: "assistant", content: "Hi", turn: {} }],
  ["a circular message", { role: "user", content: "Hi", circular }],
])("%s never enters the history", (_, message) => {
  expect(() => new Agent({ model: scriptedModel([]) }).restore([message])).toThrow("Item 1 is not a message");
});
