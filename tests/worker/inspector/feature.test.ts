import { expect, onTestFinished, test, vi } from "vitest";
import { createGate, errorReply } from "../../support/scripted-endpoint.ts";
import { KEY, setUp, TIME_CALL } from "./set-up.ts";

const PAGE = { query: "", from: 0, count: 10 };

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
  const { inspector, conversation, id, start, idle } = await setUp([{ text: ["First", gate, "Second"] }]);
  await start("Hi");
  await vi.waitFor(() => expect(conversation.openLane?.reply).toHaveLength(1), { timeout: 20_000 });
  const live = { conversationId: id, messageId: conversation.openLane!.turn!.messageId };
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

test("a turn's findings are made without parsing its images, and its request still shows them", async () => {
  const { inspector, runs, id, idle, turn } = await setUp(["A cat."]);
  const data = "iVB+".repeat(100);
  await runs.send(id, [{ type: "image", mediaType: "image/png", data }]).then(idle);
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  await inspector.findings(turn(0));
  const parsed = parse.mock.calls.flat().join();
  expect([parsed.includes("image_url"), parsed.includes(data)]).toEqual([true, false]);
  expect((await inspector.request(turn(0)))?.body).toContain(data);
});
