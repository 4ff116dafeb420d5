import { expect, test } from "vitest";
import { z } from "zod";
import { Agent, AgentRuntime, createAgent, createTool } from "../../src/index.ts";
import { callIn, never, scriptedModel } from "../support/scripted-model.ts";

const counted = (inputTokens) => ({ text: "Ok.", usage: { inputTokens, outputTokens: 1 } });

test("usage counts the run and the agent apart", async () => {
  const agent = createAgent({ model: scriptedModel([counted(10), counted(25)]) });
  expect(agent).toBeInstanceOf(AgentRuntime);
  expect(agent.hasRun).toBe(false);
  await agent.run("One");
  expect(agent.hasRun).toBe(true);
  expect((await agent.continue("Two")).usage).toMatchObject({
    inputTokens: 25,
    totalInputTokens: 35,
    totalOutputTokens: 2,
  });
});

test("a snapshot is a deep copy that survives JSON, and an event's is of its own moment", async () => {
  const agent = new Agent({ model: scriptedModel([counted(1)]) });
  const events = [];
  agent.subscribe((event) => events.push(event));
  await agent.run("One");
  const { messages } = agent.snapshot();
  expect(JSON.parse(JSON.stringify(messages))).toStrictEqual(messages);
  messages[0].content[0].text = "Changed";
  expect(agent.snapshot().messages[0].content[0].text).toBe("One");
  expect(events[1].snapshot).toMatchObject({ status: "running", messages: [{ role: "user" }] });
});

test("restore aborts a run under way, whose end does not touch the new history", async () => {
  let asked;
  const waiting = new Promise((resolve) => (asked = resolve));
  const agent = new Agent({
    model: scriptedModel([
      (_, { onDelta }) => (onDelta({ type: "text", text: "Old" }), asked(), never()),
      "New",
    ]),
  });
  const first = agent.run("First");
  await waiting;
  await expect(agent.run("Too soon")).rejects.toThrow("already running");

  agent.restore([{ role: "user", content: "Restored" }]);
  const second = agent.continue();
  expect([(await first).status, (await second).status]).toEqual(["aborted", "completed"]);
  expect(agent.snapshot().messages.map(({ content }) => content[0].text)).toEqual(["Restored", "New"]);
});

test("a bad restore changes nothing", async () => {
  const agent = new Agent({ model: scriptedModel(["Ok."]) });
  await agent.run("One");
  expect(() => agent.restore([{ role: "user", content: "a" }, { role: "robot" }])).toThrow(
    "Item 2 is not a message",
  );
  expect(agent.snapshot().messages).toHaveLength(2);
});

test("a config that cannot work is refused with its cause", () => {
  const model = scriptedModel([]);
  const tool = createTool({ name: "a", execute: () => "" });
  expect(() => new Agent({ model, protocol: "json" })).toThrow('no protocol named "json"');
  expect(() => new Agent({ model, tools: [tool, tool] })).toThrow("Two tools are named a");
  expect(() => createTool({ name: "a" })).toThrow("incomplete");
  expect(() => createTool({ name: "a", inputSchema: z.object({ at: z.date() }), execute: () => "" })).toThrow(
    "JSON Schema",
  );
});

test("a zod refinement keeps bad input from the tool", async () => {
  const inputSchema = z.object({ count: z.number().refine((count) => count % 2 === 0, "must be even") });
  const tools = [createTool({ name: "halve", inputSchema, execute: ({ count }) => count / 2 })];
  const model = scriptedModel([
    {
      calls: [
        ["halve", { count: 3 }],
        ["halve", { count: 4 }],
      ],
    },
    "Two.",
  ]);
  const { toolCalls } = await new Agent({ model, tools }).run("Go");
  expect(toolCalls.map(({ output }) => output)).toEqual([
    'The parameter "count" is not valid: must be even',
    2,
  ]);
});

test.each(["xml", "native"])(
  "a recursive schema with its references resolved works in %s",
  async (protocol) => {
    const node = { type: "object", properties: { name: { type: "string" } } };
    Object.assign(node.properties, { child: node, sibling: node });
    const tools = [createTool({ name: "plant", inputSchema: node, execute: () => "Planted" })];
    const agent = new Agent({ model: scriptedModel(["Ok."]), protocol, tools });
    expect(await agent.run("One")).toMatchObject({ status: "completed" });
    const copy = agent.snapshot().tools[0].inputSchema;
    expect([copy === node, copy.properties.child === copy]).toEqual([false, true]);
  },
);

test.each(["xml", "native"])("a hook may keep circular data on a call in %s", async (protocol) => {
  const span = { children: [] };
  span.children.push({ parent: span });
  const agent = new Agent({
    model: scriptedModel([callIn(protocol, "look"), "Ok."]),
    protocol,
    tools: [createTool({ name: "look", execute: () => "Seen" })],
    hooks: { beforeTool: ({ toolCall }) => void (toolCall.span = span) },
  });
  expect(await agent.run("One")).toMatchObject({ status: "completed", toolCalls: [{ output: "Seen" }] });
});
