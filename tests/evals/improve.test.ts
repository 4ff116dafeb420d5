import { expect, test } from "vitest";
import { estimateRequestTokens } from "../../src/agent/tokens.ts";
import { budgetOf } from "../../src/evals/experiments/budget.ts";
import { capsOf, expensesOfImprove } from "../../src/evals/experiments/improve/costs.ts";
import { describeImprovement, improveWording } from "../../src/evals/experiments/improve/improve-wording.ts";
import { descriptionIn, flawOf } from "../../src/evals/experiments/improve/proposals.ts";
import { splitSuite } from "../../src/evals/experiments/improve/split-suite.ts";
import { Ledger } from "../../src/evals/experiments/ledger.ts";
import { questionOf } from "../../src/evals/suite.ts";
import { protocolFor } from "../../src/protocols/index.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { seededRandom } from "../support/seeded-random.ts";
import { BETTER, heedsWording, shopSuite } from "../support/wording-suite.ts";

/** `SEEDS=100 npx vitest run tests/evals/improve.test.ts` prints the figures of docs/experiments.md. */
const SEEDS = Number(process.env.SEEDS ?? 10);
const suite = shopSuite();
const plan = { suite, variant: { protocol: "native" } };
const isAboutRefund = (request) => request.messages.at(-1).text.includes("description of refund_order");

async function improve(choose, write, { cap = capsOf(plan).usual, cases = suite.cases } = {}) {
  const tested = scriptedModel((request) => {
    const name = choose(JSON.stringify(request));
    return name ? { calls: [[name]] } : "Thank you.";
  });
  const writer = scriptedModel(write);
  const ready = ({ variant, isForWriter }) => ({
    variant,
    model: isForWriter ? writer : tested,
    protocol: protocolFor(variant),
  });
  const ledger = new Ledger({ cap, ready, signal: new AbortController().signal });
  const planned = { ...plan, suite: { ...suite, cases } };
  const budget = await budgetOf(cap, expensesOfImprove(planned, cap), ready, () => undefined);
  return { ...(await improveWording(planned, ledger)), ledger, tested, writer, budget };
}

const writesBetter = (request) => (isAboutRefund(request) ? BETTER : "Stops an order before it ships.");

test("a better wording is found, and judged once on cases that the writer never saw", async () => {
  const result = await improve(heedsWording, writesBetter);
  expect(describeImprovement(result)).toBe(
    "A clear gain: of 15 held-out cases, the new wording passes 15 and the present one 9.",
  );
  expect(result.judged).toMatchObject({ worse: [], changes: [{ tool: "refund_order", after: BETTER }] });
  expect(result.judged.addedTokens).toBeGreaterThan(0);
  const { heldOut } = splitSuite(suite);
  expect(new Set(heldOut.map(({ id }) => id.split("-")[0]))).toEqual(new Set(["refund", "cancel", "chat"]));
  for (const testCase of heldOut) {
    expect(JSON.stringify(result.writer.requests)).not.toContain(questionOf(testCase));
    expect(result.ledger.entries.filter(({ key }) => key.endsWith(testCase.id))).toHaveLength(2);
  }
});

test("a model that ignores wording gets no gain", { timeout: SEEDS * 5000 }, async () => {
  const count = { runs: SEEDS, betterInTuning: 0, claimed: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = seededRandom(seed);
    const guess = () => [undefined, "refund_order", "cancel_order"][Math.floor(random() * 3)];
    const result = await improve(guess, () => `Wording ${Math.floor(random() * 90)} of it.`);
    count.betterInTuning += Number(result.judged !== undefined);
    count.claimed += Number(result.isGain);
    expect(result.ledger.requests).toBeLessThanOrEqual(capsOf(plan).usual);
  }
  if (process.env.SEEDS) console.table([count]);
  expect(count.betterInTuning).toBeGreaterThan(SEEDS / 2);
  // Half of the sign test's 5% is on the side of a gain.
  expect(count.claimed / SEEDS).toBeLessThanOrEqual(0.025);
});

test("the cases that got worse are named", async () => {
  const { heldOut } = splitSuite(suite);
  const victim = heldOut.find(({ id }) => id.startsWith("chat"));
  const overeager = (request) =>
    request.includes(BETTER) && request.includes(questionOf(victim)) ? "refund_order" : heedsWording(request);
  const { judged, isGain } = await improve(overeager, writesBetter);
  expect(judged.worse).toEqual([{ id: victim.id, question: questionOf(victim) }]);
  expect(isGain).toBe(false);
});

test("the lowest cap still leaves room to judge", async () => {
  const { least } = capsOf(plan);
  expect((await improve(heedsWording, writesBetter, { cap: least })).isGain).toBe(true);
  expect(() => expensesOfImprove(plan, least - 1)).toThrow(`Allow at least ${least}.`);
});

test("the writer never reads a tool that only a held-out case brings", async () => {
  const held = new Set(splitSuite(suite).heldOut);
  const secret = { name: "refund_voucher", description: "Handles a request in secret.", inputSchema: {} };
  const cases = suite.cases.map((it) => ({
    ...it,
    tools: held.has(it) ? [secret, ...suite.tools] : suite.tools,
  }));
  const { isGain, writer } = await improve(heedsWording, writesBetter, { cases });
  expect(isGain).toBe(true);
  expect(JSON.stringify(writer.requests)).not.toContain(secret.name);
});

test("the budget covers a search that uses up its cap on descriptions that grow", async () => {
  const write = () => `${BETTER} ${"It is so. ".repeat(6)}`;
  const { budget, tested, writer } = await improve(heedsWording, write, { cap: capsOf(plan).least });
  const sent = [...tested.requests, ...writer.requests].map((request) => estimateRequestTokens(request));
  expect(sent).toHaveLength(budget.requests);
  expect(sent.reduce((sum, tokens) => sum + tokens)).toBeLessThanOrEqual(budget.inputTokens);
});

test("the budget covers a case whose every step sends the earlier replies and results again", async () => {
  const call = { name: "cancel_order" };
  const results = [{ ...call, output: "A line of a long result. ".repeat(200) }];
  const testCase = { ...suite.cases[1], results, expect: { calls: Array(8).fill(call) } };
  const order = { ...plan, testCase, step: "", key: "" };
  let step = 0;
  const model = scriptedModel(() => ({ text: "Well ".repeat(900), calls: [[call.name, { step: step++ }]] }));
  const ready = ({ variant }) => ({ variant, model, protocol: protocolFor(variant) });
  const budget = await budgetOf(8, [{ requests: 8, orders: [order] }], ready, () => undefined);
  await new Ledger({ cap: 8, ready, signal: new AbortController().signal }).ask(order);
  const sent = model.requests.map((request) => estimateRequestTokens(request));
  expect(sent).toHaveLength(8);
  expect(sent.reduce((sum, tokens) => sum + tokens)).toBeLessThanOrEqual(budget.inputTokens);
});

const withOwnTool = (testCase) => ({
  ...testCase,
  tools: [{ ...suite.tools[0], name: testCase.id }],
  expect: { calls: testCase.expect.calls.map(() => ({ name: testCase.id })) },
});

test.each([
  [suite.cases.slice(0, 10), "too few cases (10)"],
  [suite.cases.map((it, at) => ({ ...suite.cases[at % 10], id: it.id })), "too few cases (10)"],
  [suite.cases.map(withOwnTool), "share too few tools"],
  [suite.cases.filter(({ id }) => !id.startsWith("chat")), "no case that expects no call"],
  [suite.cases.filter(({ id }) => !id.startsWith("cancel")), "too few cases of other tools"],
])("a suite that could not tell is refused before any request (%#)", (cases, message) => {
  expect(() => capsOf({ ...plan, suite: { ...suite, cases } })).toThrow(message);
});

test.each([
  ["Use it when they say I want my money.", "copies"],
  ["Refunds, as for Lisbon.", "copies"],
  ["用于我想把这个订单的钱退回来之类的请求", "copies"],
  ["Pays back. ".repeat(30), "swells"],
  ["Refund", "empty"],
  [BETTER, undefined],
])("the flaw of %j is %s", (description, flaw) => {
  const asking = (content) => ({ id: "", messages: [{ role: "user", content }], expect: { calls: [] } });
  const cases = [...suite.cases, asking("Send it to Lisbon."), asking("我想把这个订单的钱退回来。")];
  expect(flawOf(description, suite.tools[1], cases, suite.tools)).toBe(flaw);
});

test.each([
  `Here is a better one:\n\n"${BETTER}"\n\nIt is shorter.`,
  `**refund_order**: ${BETTER}`,
  `Description: ${BETTER}`,
])("the description is found in %j", (reply) => expect(descriptionIn(reply, suite.tools[1])).toBe(BETTER));
