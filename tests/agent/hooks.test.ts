import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Agent, createTool } from "../../src/index.ts";
import { never, scriptedModel } from "../support/scripted-model.ts";

function setUp(config) {
  const execute = vi.fn((input) => input.text);
  const inputSchema = { type: "object", properties: { text: { type: "string" } } };
  const model = scriptedModel([{ calls: [["echo", { text: "hi" }]] }, "Done."]);
  return {
    model,
    execute,
    agent: new Agent({ model, tools: [createTool({ name: "echo", inputSchema, execute })], ...config }),
  };
}

test("hooks fire in order, from the config, a plugin's top level and its setup", async () => {
  const seen = [];
  const points = ["beforeRun", "beforeModel", "afterModel", "beforeTool", "afterTool", "afterRun"];
  const hooks = (owner) =>
    Object.fromEntries(points.map((point) => [point, () => void seen.push(`${point} ${owner}`)]));
  const setup = vi.fn(() => ({ hooks: hooks("setup") }));
  const { agent } = setUp({ hooks: hooks("config"), plugins: [{ name: "p", hooks: hooks("top"), setup }] });
  await agent.run("Go");
  const order = [...points.slice(0, 5), "beforeModel", "afterModel", "afterRun"];
  expect(seen).toEqual(
    order.flatMap((point) => ["config", "top", "setup"].map((owner) => `${point} ${owner}`)),
  );
  await agent.run("Again");
  expect(setup).toHaveBeenCalledOnce();
});

test.each([
  ["beforeRun", 0, 0],
  ["beforeModel", 0, 0],
  ["afterModel", 1, 0],
  ["beforeTool", 1, 0],
  ["afterTool", 1, 1],
])("a stop from %s aborts the run and leaves no call open", async (point, requests, executions) => {
  const { agent, model, execute } = setUp({ hooks: { [point]: () => ({ stop: true, reason: "Halt" }) } });
  expect(await agent.run("Go")).toMatchObject({ status: "aborted", error: { message: "Halt" } });
  expect(model.requests).toHaveLength(requests);
  expect(execute).toHaveBeenCalledTimes(executions);
  expect(agent.snapshot().pendingToolCalls).toEqual([]);
});

test("hooks change the request, the input and the result, and add context", async () => {
  const { agent, model } = setUp({
    hooks: {
      beforeModel: () => ({ systemPrompt: "Be brief." }),
      beforeTool: () => ({ input: { text: "changed" }, appendContext: "A hint." }),
      afterTool: ({ result }) => ({ result: { output: `${result.output}!` } }),
    },
  });
  await agent.run("Go");
  const contents = model.requests[1].messages.map(({ content }) => content);
  expect([contents[0], contents.at(-1)]).toEqual(["Be brief.", "changed!\n\nA hint."]);
});

test("a result whose hook throws is withheld", async () => {
  const { agent } = setUp({ hooks: { afterTool: () => Promise.reject(new Error("Oops")) } });
  const result = await agent.run("Go");
  expect(result.error.code).toBe("hook-failed");
  expect(result.messages.at(-1).content[0].output).toContain("withheld");
});

test("onEvent is awaited before each request and tool, and before the run resolves", async () => {
  const heard = [];
  const { agent, execute, model } = setUp({
    hooks: {
      onEvent: ({ type }) =>
        sleep(1).then(() => heard.push([type, model.requests.length, execute.mock.calls.length])),
    },
  });
  await agent.run("Go");
  expect(heard).toContainEqual(["turn-started", 0, 0]);
  expect(heard).toContainEqual(["tool-started", 1, 0]);
  expect(heard.at(-1)[0]).toBe("run-finished");
});

test("listeners that throw or reject are reported and break nothing", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  const { agent } = setUp({ hooks: { onEvent: () => Promise.reject(new Error("a")) } });
  agent.subscribe(() => JSON.parse("{"));
  agent.subscribe(() => Promise.reject(new Error("b")));
  expect((await agent.run("Go")).status).toBe("completed");
  expect(logged).toHaveBeenCalled();
  logged.mockRestore();
});

test("a plugin that fails to set up fails the run, and one that hangs can be aborted", async () => {
  const failing = setUp({ plugins: [{ name: "p", setup: () => Promise.reject(new Error("No config")) }] });
  expect((await failing.agent.run("Go")).error).toMatchObject({ code: "plugin-failed" });
  const { agent } = setUp({ plugins: [{ name: "p", setup: never }] });
  const running = agent.run("Go");
  agent.abort();
  expect((await running).status).toBe("aborted");
});
