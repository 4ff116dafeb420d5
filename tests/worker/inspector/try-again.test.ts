import { expect, test, vi } from "vitest";
import { textOf } from "../../../src/agent/message.ts";
import { createGate, errorReply } from "../../support/scripted-endpoint.ts";
import { xmlCall } from "../../support/scripted-model.ts";
import { setUp, TIME_CALL } from "./set-up.ts";

test("running a turn again with changes makes a branch, and the original stays", async () => {
  const { inspector, conversation, chat, idle, turn, replyAt, sent } = await setUp(["One.", "Two."], {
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
  expect(conversation.tree.siblingsOf(replyAt(0))).toEqual([original.messageId, replyAt(0).id]);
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

test("five samples are counted and kept as branches, and run no tool", async () => {
  const miscall = { toolCalls: [{ name: "get_current_time" }] };
  const other = { toolCalls: [{ name: "get_weather", input: { city: "Oslo" } }] };
  const { inspector, conversation, topics, id, chat, turn, replyAt } = await setUp([
    "No.",
    TIME_CALL,
    "No.",
    miscall,
    other,
    TIME_CALL,
  ]);
  await chat("Time?");
  const original = turn(0);
  await inspector.sampleReplies(original, "get_current_time");
  const { results, laneId } = topics.samples!;
  expect(results.map(({ outcome }) => outcome)).toEqual([
    "called",
    "no-call",
    "miscalled",
    "other-tool",
    "called",
  ]);
  expect([laneId, conversation.run, turn(0)]).toEqual([undefined, undefined, original]);
  expect(conversation.tree.siblingsOf(replyAt(0))).toHaveLength(6);
  expect(
    conversation.tree.all().flatMap(({ role, content }) => (role === "tool" ? content : [])),
  ).toMatchObject(Array(4).fill({ outcome: "cancelled" }));
  expect(await inspector.rawResponse({ conversationId: id, messageId: results[3]!.messageId })).toContain(
    "get_weather",
  );
});

test("of two series begun at once only one runs, and Stop still ends it", async () => {
  const gate = createGate();
  const { inspector, runs, id, chat, turn } = await setUp(["No.", { text: [gate] }]);
  await chat("Time?");
  const both = Promise.allSettled([1, 2].map(() => inspector.sampleReplies(turn(0), "get_current_time")));
  await gate.reached;
  await runs.stop(id);
  expect(await both).toMatchObject([{ status: "fulfilled" }, { reason: { code: "run-under-way" } }]);
});

test("samples end at a failure, and at Stop", async () => {
  const gate = createGate();
  const { inspector, runs, topics, id, chat, turn } = await setUp([
    "No.",
    errorReply(400, "Bad."),
    "No.",
    { text: [gate] },
  ]);
  await chat("Time?");
  await inspector.sampleReplies(turn(0), "get_current_time");
  expect(topics.samples?.results).toMatchObject([{ outcome: "failed" }]);
  const series = inspector.sampleReplies(turn(0), "get_current_time");
  await gate.reached;
  await runs.stop(id);
  await series;
  expect(topics.samples).toMatchObject({ results: [{ outcome: "no-call" }] });
  expect(topics.samples).not.toHaveProperty("laneId");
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
