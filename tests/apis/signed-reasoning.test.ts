import { describe, expect, test } from "vitest";
import { findingsOf } from "../../src/analysis/findings/index.ts";
import { turnAt } from "../../src/analysis/turn-record.ts";
import { readRequest } from "../../src/apis/index.ts";
import { Agent, importConversation } from "../../src/index.ts";
import { createGate, errorReply } from "../support/scripted-endpoint.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { agentOn, CALL, signing, weatherTool } from "./fixtures.ts";

// The endpoint here refuses reasoning whose prefix has changed, so a run that completes without a retry sent none.

const signedIn = (body) =>
  readRequest(body).messages.filter(({ blocks }) => blocks.some(({ signed }) => signed)).length;

function findingOf({ messages }, body) {
  const turn = { ...turnAt(messages, messages.length - 1), sent: readRequest(body) };
  return findingsOf(turn).find(({ rule }) => rule === "droppedReasoning");
}

describe.each(["responses", "messages"])("through %s", (api) => {
  const otherApi = api === "messages" ? "responses" : "messages";

  test("reasoning goes back, also after the history was saved and imported", async () => {
    const { agent, place, lastBody, notices } = await agentOn(signing(CALL), { api });
    const { messages } = await agent.run("Weather?");
    expect(signedIn(lastBody())).toBe(1);

    const saved = await importConversation(JSON.stringify({ format: "wireloupe", version: 1, messages }));
    const result = await new Agent({
      ...place,
      api,
      tools: [weatherTool()],
      initialMessages: saved.messages,
    }).run("Sure?");
    expect([result.status, signedIn(lastBody()), findingOf(result, lastBody()), notices]).toEqual([
      "completed",
      2,
      undefined,
      [],
    ]);
  });

  const edited = (messages) => JSON.parse(JSON.stringify(messages).replace("Weather?", "Rain?"));
  test.each([
    ["an edit of the question", {}, edited],
    ["a new system prompt", { systemPrompt: "Be brief." }],
    ["a tool switched on", { tools: [weatherTool(), weatherTool({ name: "tides" })] }],
    ["a switch of protocol", { protocol: "xml" }],
    ["a switch of API", { api: otherApi }],
    ["a switch to Chat Completions", { api: "chat-completions" }],
    ["a switch of model", { modelId: "other" }],
  ])(
    "after %s it is left out with a finding, and what follows goes back",
    async (_, change, edit = (it) => it) => {
      const { agent, place, endpoint, lastBody } = await agentOn(signing(CALL), { api });
      const { messages } = await agent.run("Weather?");
      const changed = new Agent({
        ...place,
        api,
        tools: [weatherTool()],
        initialMessages: edit(messages),
        ...change,
      });

      const result = await changed.run("Sure?");
      expect([result.status, signedIn(lastBody())]).toEqual(["completed", 0]);
      expect(findingOf(result, lastBody()).explanation).toContain(
        change.modelId ? "2. Another model" : "2. It is valid only",
      );
      expect(result.messages.at(-1).turn.notices?.map(({ code }) => code)).toEqual(
        change.modelId ? undefined : ["reasoning-left-out"],
      );

      const next = await changed.run("Really?");
      expect([signedIn(lastBody()), next.messages.at(-1).turn.notices]).toEqual([
        change.api === "chat-completions" ? 0 : 1,
        undefined,
      ]);
      expect(endpoint.requests).toHaveLength(4);
    },
  );

  test("an edit of a result keeps the reasoning before it", async () => {
    const { agent, lastBody } = await agentOn(signing(CALL), { api });
    const { messages } = await agent.run("Weather?");
    agent.restore(JSON.parse(JSON.stringify(messages).replace("Rain in Oslo", "Sun")));
    await agent.run("Sure?");
    const signed = readRequest(lastBody()).messages.map(({ blocks }) => blocks.some((block) => block.signed));
    expect(signed).toEqual([false, true, false, false, false]);
  });

  test("in XML mode, the reasoning goes back without the result that the model invented", async () => {
    const text = [
      `${xmlCall("weather", { city: "Oslo" })}\n\nIt says that it is sunny there today.\n`,
      createGate(),
    ];
    const { agent, endpoint, lastBody } = await agentOn(signing({ text }), { api, protocol: "xml" });
    expect((await agent.run("Weather?")).status).toBe("completed");
    expect([endpoint.requests.length, signedIn(lastBody())]).toEqual([2, 1]);
    expect(JSON.stringify(lastBody())).not.toContain("sunny");
  });

  test("a stopped reply's reasoning does not go back", async () => {
    const { agent, lastBody } = await agentOn(signing({ text: ["Half", createGate()] }), { api });
    const unsubscribe = agent.subscribe((event) => event.type === "assistant-text-delta" && agent.abort());
    await agent.run("Weather?");
    unsubscribe();
    expect([(await agent.run("Go on.")).status, signedIn(lastBody())]).toEqual(["completed", 0]);
  });

  test("reasoning that is refused all the same is not sent again, and later reasoning is", async () => {
    const refusal = errorReply(
      400,
      api === "messages"
        ? "Invalid `signature` in `thinking` block"
        : "The encrypted content could not be decrypted.",
    );
    const { agent, endpoint } = await agentOn(signing(), { api });
    await agent.run("One.");
    endpoint.enqueue(refusal);
    await agent.run("Two.");
    await agent.run("Three.");
    expect(endpoint.requests.map(({ body }) => signedIn(body))).toEqual([0, 1, 0, 1]);
  });
});

test("Responses gets every item back as it came, and the phase alone once the prefix has changed", async () => {
  const output = [
    { id: "rs_1", type: "reasoning", summary: [], encrypted_content: "gAAA", new_field: 1 },
    {
      id: "msg_1",
      type: "message",
      role: "assistant",
      phase: "commentary",
      status: "completed",
      content: [{ type: "output_text", text: "Looking.", annotations: [] }],
    },
    {
      id: "fc_1",
      type: "function_call",
      status: "completed",
      call_id: "call_1",
      name: "weather",
      arguments: '{ "city": "Oslo" }',
    },
  ];
  const first = { body: { object: "response", status: "completed", output } };
  const { agent, lastBody } = await agentOn([first, "Wet.", "Yes."], {
    api: "responses",
    tools: [weatherTool({ readOnly: true })],
  });
  await agent.run("Weather?");
  expect(JSON.stringify(lastBody().input.slice(1, 4))).toBe(JSON.stringify(output));

  agent.setMode("plan");
  await agent.run("Sure?");
  expect(lastBody().input.slice(1, 3)).toEqual([
    { type: "message", role: "assistant", content: "Looking.", phase: "commentary" },
    { type: "function_call", call_id: "call_1", name: "weather", arguments: '{"city":"Oslo"}' },
  ]);
});

test("Messages gets its blocks back in their order, empty and redacted thinking too, but none that is unsigned", async () => {
  const kept = [
    { type: "thinking", thinking: "", signature: "EqQB" },
    { type: "text", text: "Looking." },
    { type: "redacted_thinking", data: "xx" },
    { type: "tool_use", id: "toolu_1", name: "weather", input: { city: "Oslo" }, caller: { type: "direct" } },
  ];
  const content = [{ type: "thinking", thinking: "Unsigned.", signature: "" }, ...kept];
  const { agent, lastBody } = await agentOn(
    [{ body: { type: "message", content, stop_reason: "tool_use" } }, "Wet."],
    { api: "messages" },
  );
  await agent.run("Weather?");
  expect(JSON.stringify(lastBody().messages[1].content)).toBe(JSON.stringify(kept));
});
