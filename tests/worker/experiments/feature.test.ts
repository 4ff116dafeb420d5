import { expect, test, vi } from "vitest";
import { setUp } from "../inspector/set-up.ts";
import experimentsFeature from "../../../src/worker/experiments/feature.ts";
import transferFeature from "../../../src/worker/transfer/feature.ts";
import { calling, EXPECTED, holds, SENTENCES, shopRequest } from "../../support/planted-miss.ts";
import { createGate } from "../../support/scripted-endpoint.ts";

const COLLECTIONS = [
  "experiments",
  "experiment-tasks",
  "experiment-entries",
  "experiment-trials",
  "experiment-parts",
];

/** A worker with the shop's missed turn, and a model that waits at `gate` before its reply of that number. */
async function setUpShop(heldAt?: number) {
  const gate = createGate();
  const worker = await setUp(async ({ text }, index) => {
    if (index === heldAt) await gate.pass();
    return calling(!holds(text, SENTENCES[4]) && EXPECTED);
  });
  const { host, conversations, topics } = worker;
  const { api } = host.feature(experimentsFeature);
  const response = {
    choices: [{ message: { role: "assistant", content: "Sorry." }, finish_reason: "stop" }],
  };

  async function begin(note = "") {
    const file = new Blob([
      JSON.stringify({ request: { ...shopRequest(), model: `theirs${note}` }, response }),
    ]);
    const [conversationId] = (await host.feature(transferFeature).api.importFile(file)).ids;
    const messageId = (await host.conversations.get(conversationId)).branch().at(-1).id;
    const { model } = worker.conversation.header.settings;
    const id = await api.start({ kind: "why", conversationId, messageId, expected: EXPECTED, model }, 200);
    return { id, conversationId };
  }
  return {
    ...worker,
    api,
    gate,
    begin,
    ended: (id) => vi.waitFor(() => expect(topics.evals[id].progress).toBeUndefined(), { timeout: 20_000 }),
    stored: async () =>
      (await Promise.all(COLLECTIONS.map((name) => host.profile.collection(name).entries("")))).flat(),
    erase: (id) => conversations.remove(id).then(() => conversations.erase([id])),
  };
}

test("trials share their stored pieces, and stay out of the conversation", async () => {
  const { begin, ended, stored, endpoint, host, api } = await setUpShop();
  const { id, conversationId } = await begin();
  const before = (await host.conversations.get(conversationId)).branch();
  await ended(id);
  const all = JSON.stringify(await stored());
  expect(endpoint.requests.length).toBeGreaterThan(45);
  // The task, its recorded request, and the forms that the trials keep.
  expect(all.split("Does list_coupon.").length - 1).toBeLessThanOrEqual(5);
  expect((await host.conversations.get(conversationId)).branch()).toEqual(before);
  const trial = await host.conversations.get(await api.openTrial(id, 0));
  expect(trial.branch()).toHaveLength(before.length);
});

test("erasing a conversation erases its experiments and no others, and the bin keeps them", async () => {
  const { begin, ended, stored, conversations } = await setUpShop();
  const kept = await begin("-kept");
  await ended(kept.id);
  const before = await stored();
  const { id, conversationId } = await begin();
  await ended(id);
  const both = await stored();
  await conversations.remove(conversationId);
  expect(await stored()).toEqual(both);
  await conversations.erase([conversationId]);
  expect(await stored()).toEqual(before);
});

test("an experiment stops when its conversation goes to the bin, and can go on once that is restored", async () => {
  const { begin, ended, conversations, gate, endpoint, api } = await setUpShop(5);
  const { id, conversationId } = await begin();
  await gate.reached;
  await conversations.remove(conversationId);
  gate.release();
  await ended(id);
  expect(endpoint.requests).toHaveLength(6);
  await conversations.restore(conversationId);
  await api.resume(id);
  await ended(id);
  expect((await api.view(id)).why.isExplained).toBe(true);
});

test("an experiment whose conversation is erased under it ends, and leaves nothing", async () => {
  const { begin, ended, stored, erase, gate, endpoint } = await setUpShop(5);
  const { id, conversationId } = await begin();
  await gate.reached;
  await erase(conversationId);
  gate.release();
  await ended(id);
  expect(endpoint.requests).toHaveLength(6);
  expect(await stored()).toEqual([]);
});
