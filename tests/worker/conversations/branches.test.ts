import fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf, textOf } from "../../../src/agent/message.ts";
import compareFeature from "../../../src/worker/compare/feature.ts";
import conversationsFeature from "../../../src/worker/conversations/feature.ts";
import { createHost } from "../../../src/worker/create-host.ts";
import { addExample } from "../../../src/worker/transfer/example.ts";
import { importFile } from "../../../src/worker/transfer/imports.ts";
import { setUp, TIME_CALL } from "../inspector/set-up.ts";

const text = (words) => [{ type: "text", text: words }];

/** What a reload finds. */
async function reopen({ conversation }) {
  await conversation.queue.settled();
  return createHost(() => {}).host.feature(conversationsFeature).api;
}

/** Uses only what the chat draws: the pages of the open branch, their switches, and the way past its end. */
async function reachedFrom(api, id) {
  const [reached, offered] = [new Set(), new Set()];
  async function look() {
    const view = await api.open(id);
    if (view.following) offered.add(view.following.firstId);
    for (let page = view; page; page = page.earlier > 0 && (await api.earlier(id, page.messages[0].id))) {
      for (const message of page.messages) reached.add(message.id);
      for (const other of Object.values(page.siblings).flat()) offered.add(other);
    }
  }
  await look();
  for (const target of offered) {
    await api.switchBranch(id, target);
    await look();
  }
  return reached;
}

test("after any edits, regenerations, points and comparisons, the chat and the map lead to every message", async () => {
  const kinds = ["send", "regenerate", "edit", "result", "point", "compare", "switch"];
  const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat()), { minLength: 6, maxLength: 14 });
  const property = fc.asyncProperty(steps, async (chosen) => {
    const worker = await setUp(
      Array.from({ length: 120 }, (_, at) => (at % 3 === 0 ? TIME_CALL : `Reply ${at}`)),
    );
    const { conversations, conversation, id, idle, chat, runs, inspector, host } = worker;
    await chat("First");
    for (const [kind, number] of chosen) {
      const pick = (list) => list[number % list.length];
      const any = pick(conversation.branch());
      const reply = pick(conversation.branch().filter(({ role }) => role === "assistant"));
      const [call] = reply ? partsOf(reply, "tool-call") : [];
      if (kind === "send" || !reply) await chat("More");
      else if (kind === "regenerate") await runs.regenerate(id, reply.id);
      else if (kind === "edit")
        await conversations.editMessage(id, (any.role === "tool" ? reply : any).id, text("Edited"));
      else if (kind === "switch") await conversations.switchBranch(id, pick(conversation.tree.all()).id);
      else if (kind === "compare")
        await host
          .feature(compareFeature)
          .api.start(id, { messageId: reply.id }, [{ protocol: "native" }, { protocol: "native" }]);
      else if (kind === "result" && call)
        await inspector.editResult({ conversationId: id, messageId: reply.id }, call.toolCallId, {
          text: "Noon",
          isError: false,
        });
      else {
        await conversations.addCheckpoint(id, any.id, "Point");
        await conversations.restoreCheckpoint(id, conversation.header.checkpoints.at(-1).id);
      }
      await idle();
    }
    const api = await reopen(worker);
    const all = conversation.tree.all().map((message) => message.id);
    expect((await api.branchMap(id)).reduce((sum, { length }) => sum + length, 0)).toBe(all.length);
    expect(await reachedFrom(api, id)).toEqual(new Set(all));
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 12) });
});

test("a fork is passed again the way it was last taken, also after a reload", async () => {
  const worker = await setUp(["One", "Two", "Three", "After one"]);
  const { conversations, conversation, id, chat, runs, idle, replyAt } = worker;
  await chat("Question");
  const [question, first] = conversation.branch();
  for (let again = 0; again < 2; again++) await runs.regenerate(id, replyAt(0).id).then(idle);
  await conversations.switchBranch(id, first.id);
  await chat("Go on");
  await conversations.editMessage(id, question.id, text("Other question"));
  const { messages } = await (await reopen(worker)).switchBranch(id, question.id);
  expect(messages.map(textOf)).toEqual(["Question", "One", "Go on", "After one"]);
});

test("inspecting an old column keeps what came after it", async () => {
  const { conversation, id, chat, idle, host, replyAt } = await setUp(["Column", "Column", "Later"]);
  const compare = host.feature(compareFeature).api;
  await compare.start(id, { text: "Question" }, [{ protocol: "native" }, { protocol: "native" }]).then(idle);
  const column = replyAt(0).id;
  await chat("Go on");
  await compare.open(id, column);
  expect(conversation.branch().map(textOf)).toEqual(["Question", "Column", "Go on", "Later"]);
});

const LOG = {
  messages: [
    { role: "user", content: "Time?" },
    { role: "assistant", tool_calls: [{ id: "c", function: { name: "clock", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "c", content: "Noon" },
    { role: "assistant", content: "It is noon." },
  ],
  tools: [{ type: "function", function: { name: "clock", parameters: { type: "object" } } }],
};

test.each([
  ["a log", (host) => importFile(host, new Blob([JSON.stringify(LOG)]))],
  ["the example", addExample],
])("a return to a point in %s keeps the tools, the limits and the model chosen since", async (_, add) => {
  const { conversations, conversation: own, host } = await setUp([]);
  const [id] = (await add(host)).ids;
  const imported = await host.conversations.get(id);
  await conversations.addCheckpoint(id, imported.branch()[0].id, "Point");
  await conversations.changeSettings(id, { model: own.header.settings.model });
  const { settings, checkpoints } = imported.header;
  await conversations.restoreCheckpoint(id, checkpoints[0].id);
  expect(imported.header.settings).toEqual(settings);
});

test.each(["force", "only"] as const)("a point does not keep what held for one request: %s", async (how) => {
  const { conversations, conversation, inspector, id, chat, turn, idle } = await setUp([
    "No idea.",
    TIME_CALL,
    "Noon.",
  ]);
  await chat("Time?");
  const { settings } = conversation.header;
  await inspector.insist(turn(0), { name: "get_current_time" }, how).then(idle);
  await conversations.changeSettings(id, { systemPrompt: "Later" });
  for (const message of conversation.branch().slice(0, 2))
    await conversations.addCheckpoint(id, message.id, "Point");
  expect(conversation.header.checkpoints.map((point) => point.settings)).toEqual([settings, settings]);
});
