import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "../../../src/agent/message.ts";
import type { Settings } from "../../../src/agent/settings.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import type { Place } from "../../../src/worker/inspector/views.ts";
import type { Topics } from "../../../src/worker/topics.ts";
import {
  createGate,
  type EndpointOptions,
  errorReply,
  type ScriptedReply,
  startEndpoint,
} from "../../support/scripted-endpoint.ts";
import { xmlCall } from "../../support/scripted-model.ts";

// The MCP feature needs a worker's globals, and these tests connect no server.
vi.mock("../../../src/worker/mcp/feature.ts", () => ({
  default: () => ({ listTools: () => Promise.resolve({ tools: [] }) }),
}));

const KEY = "sk-never-to-be-recorded";
const TIME_CALL = { toolCalls: [{ name: "get_current_time", input: { city: "Oslo" } }] };
const PAGE = { query: "", from: 0, count: 10 };

async function setUp(replies: ScriptedReply[], change: Partial<Settings> = {}, options?: EndpointOptions) {
  globalThis.indexedDB = new IDBFactory();
  const endpoint = await startEndpoint(replies, options);
  onTestFinished(() => endpoint.close());
  const topics: Partial<Topics> = {};
  const { host, answer } = createHost((topic, value) => (topics[topic] = value));
  const conversations = (await host.feature("conversations")).api;
  const runs = (await host.feature("runs")).api;
  const inspector = (await host.feature("inspector")).api;
  const { id } = (await conversations.open()).conversation;
  const model = await (
    await host.feature("endpoints")
  ).api.adopt(
    { kind: "endpoint", baseUrl: endpoint.url, modelId: "scripted" },
    { apiKey: KEY, remember: false },
  );
  await conversations.changeSettings(id, { model, ...change });
  const session = await host.sessions.get(id);

  const idle = () => vi.waitFor(() => expect(topics.running).toEqual([]), { timeout: 20_000, interval: 5 });
  const start = (text: string) => runs.send(id, [{ type: "text", text }]);
  const replyAt = (index: number) =>
    session
      .branch()
      .filter(({ role }) => role === "assistant")
      .at(index)!;
  const turn = (index: number): Place => ({ conversationId: id, messageId: replyAt(index).id });
  const sent = () => endpoint.requests.at(-1)!.body;
  const chat = (text: string) => start(text).then(idle);
  return {
    endpoint,
    topics,
    answer,
    conversations,
    runs,
    inspector,
    session,
    id,
    idle,
    start,
    chat,
    replyAt,
    turn,
    sent,
  };
}

test("every attempt keeps its exact request and its raw response, and no key", async () => {
  const busy = { ...errorReply(429, "Slow down."), headers: { "retry-after": "0" } };
  const { inspector, chat, turn, sent } = await setUp([busy, { text: ["No", "on"] }]);
  await chat("Time?");
  const { attempts } = await inspector.turn(turn(0));
  expect(attempts.map(({ status }) => status)).toEqual([429, 200]);
  expect((await inspector.request(turn(0)))?.body).toBe(JSON.stringify(sent()));
  expect(await inspector.rawResponse({ ...turn(0), exchangeId: attempts[0]?.exchangeId })).toContain(
    "Slow down.",
  );
  expect((await inspector.response(turn(0), { ...PAGE, query: "noon" })).matchCount).toBe(2);
  const shown = JSON.stringify([await inspector.request(turn(0)), await inspector.asCode(turn(0), "curl")]);
  expect(shown).toContain("$API_KEY");
  expect(shown).not.toContain(KEY);
});

test("a turn can be inspected while it streams", async () => {
  const gate = createGate();
  const { inspector, session, id, start, idle } = await setUp([{ text: ["First", gate, "Second"] }]);
  await start("Hi");
  await vi.waitFor(() => expect(session.reply).not.toEqual([]), { timeout: 20_000 });
  const live = { conversationId: id, messageId: session.run!.turn!.messageId };
  const view = await inspector.turn(live);
  const place = { ...live, exchangeId: view.attempts[0]?.exchangeId };
  expect(view).toMatchObject({ live: true, number: 1, count: 1 });
  expect((await inspector.response(place, PAGE)).lineCount).toBe(2);
  expect(await inspector.findings(place)).toEqual({ findings: [] });
  gate.release();
  await idle();
  expect((await inspector.response(place, PAGE)).lineCount).toBe(5);
});

test.each(["xml", "native"] as const)(
  "the preview in %s is the request that is then sent",
  async (protocol) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { inspector, endpoint, id, chat, sent } = await setUp([TIME_CALL, "Noon.", "Yes."], {
      protocol,
      sampling: { seed: 1 },
    });
    await chat("Time?");
    const now = Date.now();
    const asked = endpoint.traffic.length;
    const previews = await inspector.nextRequests(id, [{ type: "text", text: "Sure?" }]);
    expect(previews.map((preview) => preview.protocol)).toEqual(["xml", "native"]);
    expect(endpoint.traffic).toHaveLength(asked);
    vi.setSystemTime(now);
    await chat("Sure?");
    expect(previews.find((preview) => preview.protocol === protocol)?.body).toBe(JSON.stringify(sent()));
  },
);

test("turns are priced from the endpoint's list, until the user gives prices", async () => {
  const models = [
    { id: "scripted", context_length: 4096, pricing: { prompt: "0.001", completion: "0.002" } },
  ];
  const usage = { input: 300, output: 10, cached: 100 };
  const { inspector, conversations, id, chat, turn } = await setUp(
    [
      { ...TIME_CALL, usage },
      { text: "Noon.", usage },
    ],
    {},
    { models },
  );
  await chat("Time?");
  const { turns, total } = await inspector.cost(turn(1));
  expect(turns).toMatchObject([
    { tokens: 300, reported: true },
    { contextLimit: 4096, breakdown: { total: 300 } },
  ]);
  expect(total).toMatchObject({
    inputTokens: 600,
    cacheReadTokens: 200,
    estimated: false,
    price: { dollars: expect.closeTo(0.64) },
  });
  await conversations.changeSettings(id, { prices: { input: 0, output: 1e6 } });
  expect((await inspector.turn(turn(0))).price).toEqual({ dollars: 10, basis: "computed" });
});

test("a template that drops the tools gives a finding once it has been fetched", async () => {
  const llama = {
    models: [{ id: "scripted", owned_by: "llamacpp" }],
    routes: { "/apply-template": { body: { prompt: "<|user|>Time?" } } },
  };
  const { inspector, chat, turn } = await setUp(["No idea."], {}, llama);
  await chat("Time?");
  expect((await inspector.findings(turn(0))).findings).toEqual([]);
  expect(await inspector.template(turn(0))).toBe("<|user|>Time?");
  expect((await inspector.findings(turn(0))).findings).toMatchObject([{ rule: "droppedTools" }]);
});

test("the chat hears of a flaw in the setup once, and the inspector on every turn", async () => {
  const { inspector, chat, turn } = await setUp([TIME_CALL, "Noon."], {
    tools: { get_weather: { description: "" } },
  });
  await chat("Time?");
  expect((await inspector.news(turn(0))).findings).toHaveLength(1);
  expect(await inspector.news(turn(1))).toEqual({ findings: [] });
  expect((await inspector.findings(turn(1))).findings).toHaveLength(1);
});

test("running a turn again with changes makes a branch, and the original stays", async () => {
  const { inspector, session, chat, idle, turn, replyAt, sent } = await setUp(["One.", "Two."], {
    sampling: { seed: 1 },
  });
  await chat("Time?");
  const original = turn(0);
  await inspector.rerun(original, {
    protocol: "xml",
    sampling: { maxTokens: 9 },
    tools: { get_weather: { description: "Reworded." } },
  });
  await idle();
  expect(sent()).toMatchObject({ seed: 1, max_tokens: 9 });
  expect(sent().messages[0]?.content).toContain("Reworded.");
  expect(session.tree.siblingsOf(replyAt(0))).toEqual([original.messageId, replyAt(0).id]);
  expect(await inspector.rawResponse(original)).toContain("One.");
});

test("forcing a tool, or offering only it, holds for one request", async () => {
  const { inspector, endpoint, chat, idle, turn } = await setUp([
    "No.",
    TIME_CALL,
    "Noon.",
    TIME_CALL,
    "Noon.",
  ]);
  await chat("Time?");
  for (const how of ["force", "only"] as const)
    await inspector.insist(turn(0), { name: "get_current_time" }, how).then(idle);
  const [first, forced, afterForced, only, afterOnly] = endpoint.requests.map(({ body }) => body);
  expect(forced?.tool_choice).toEqual({ type: "function", function: { name: "get_current_time" } });
  expect(afterForced?.tool_choice).toBeUndefined();
  expect(only?.tools?.map((tool) => tool.function.name)).toEqual(["get_current_time"]);
  expect(afterOnly?.tools).toEqual(first?.tools);
  await expect(inspector.insist(turn(0), { name: "gone" }, "force")).rejects.toMatchObject({
    code: "tool-gone",
  });
});

test("five trials are counted and kept as branches, and run no tool", async () => {
  const miscall = { toolCalls: [{ name: "get_current_time" }] };
  const other = { toolCalls: [{ name: "get_weather", input: { city: "Oslo" } }] };
  const { inspector, session, topics, id, chat, turn, replyAt } = await setUp([
    "No.",
    TIME_CALL,
    "No.",
    miscall,
    other,
    TIME_CALL,
  ]);
  await chat("Time?");
  const original = turn(0);
  await inspector.runTrials(original, "get_current_time");
  const { results, running } = topics.trials!;
  expect(results.map(({ outcome }) => outcome)).toEqual([
    "called",
    "no-call",
    "miscalled",
    "other-tool",
    "called",
  ]);
  expect([running, session.run, turn(0)]).toEqual([false, undefined, original]);
  expect(session.tree.siblingsOf(replyAt(0))).toHaveLength(6);
  expect(session.tree.all().flatMap(({ role, content }) => (role === "tool" ? content : []))).toMatchObject(
    Array(4).fill({ outcome: "cancelled" }),
  );
  expect(await inspector.rawResponse({ conversationId: id, messageId: results[3]!.messageId })).toContain(
    "get_weather",
  );
});

test("trials end at a failure, and at Stop", async () => {
  const gate = createGate();
  const { inspector, runs, topics, id, chat, turn } = await setUp([
    "No.",
    errorReply(400, "Bad."),
    "No.",
    { text: [gate] },
  ]);
  await chat("Time?");
  await inspector.runTrials(turn(0), "get_current_time");
  expect(topics.trials?.results).toMatchObject([{ outcome: "failed" }]);
  const series = inspector.runTrials(turn(0), "get_current_time");
  await gate.reached;
  await runs.stop(id);
  await series;
  expect(topics.trials).toMatchObject({ running: false, results: [{ outcome: "no-call" }] });
});

test.each(["xml", "native"] as const)(
  "an edited reply in %s is parsed, its call runs, and the model goes on",
  async (protocol) => {
    const first =
      protocol === "xml"
        ? `<thinking>Hm.</thinking>\n${xmlCall("get_current_time", { city: "Oslo" })}`
        : TIME_CALL;
    const { inspector, chat, idle, turn, replyAt, sent } = await setUp([first, "Noon.", "Evening."], {
      protocol,
    });
    await chat("Time?");
    const { reply } = await inspector.editables(turn(0));
    await inspector.editReply(turn(0), JSON.parse(JSON.stringify(reply).replace("Oslo", "Tokyo")));
    await idle();
    expect(replyAt(0).turn?.model.source).toBe("by-hand");
    expect(sent().messages.at(-1)?.content).toContain("Asia/Tokyo");
    expect(JSON.stringify(sent()).includes("Hm.")).toBe(protocol === "xml");
    expect(textOf(replyAt(1))).toBe("Evening.");
  },
);

test("an edited result reaches the model, and the turn's other result stays", async () => {
  const two = { toolCalls: ["Oslo", "Tokyo"].map((city) => ({ name: "get_current_time", input: { city } })) };
  const { inspector, chat, idle, turn, sent } = await setUp([two, "Noon.", "Never."]);
  await chat("Time?");
  const { results } = await inspector.editables(turn(0));
  await inspector.editResult(turn(0), results[0]!.toolCallId, { text: "Clock broken", isError: true });
  await idle();
  expect(
    sent()
      .messages.slice(-2)
      .map(({ content }) => content),
  ).toEqual(["Error: Clock broken", results[1]?.text]);
});

test("a person who plays the model gets the request and a blank call of each tool, and can be stopped", async () => {
  const { runs, topics, answer, endpoint, id, start, idle, replyAt } = await setUp([], {
    model: { kind: "by-hand" },
    protocol: "xml",
  });
  const asked = (messages: number) =>
    vi.waitFor(
      () => {
        const [pending] = topics.pending ?? [];
        if (pending?.kind !== "reply" || pending.request.request.messages.length !== messages)
          throw new Error("Not asked yet.");
        return pending;
      },
      { timeout: 20_000, interval: 5 },
    );
  await start("Time?");
  const first = await asked(2);
  const [starter] = first.request.starters;
  expect(starter).toEqual({ name: "get_current_time", text: xmlCall("get_current_time", { city: "" }) });
  answer(first.id, { text: starter?.text.replace("<city>", "<city>Oslo"), calls: [] });
  expect(JSON.stringify((await asked(4)).request.request.messages[3])).toContain("Europe/Oslo");
  await runs.stop(id);
  await idle();
  expect([topics.pending, replyAt(1).turn?.finishReason, endpoint.requests]).toEqual([[], "aborted", []]);
});
