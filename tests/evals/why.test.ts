import { describe, expect, test } from "vitest";
import { Ledger } from "../../src/evals/experiments/ledger.ts";
import {
  expectedTool,
  expensesOfWhy,
  explainMiss,
  missOf,
  WHY_CAP,
} from "../../src/evals/experiments/why/explain-miss.ts";
import { piecesOf, requestWithout } from "../../src/evals/experiments/why/request-pieces.ts";
import { describeSearch } from "../../src/evals/experiments/why/sentences.ts";
import { importText } from "../../src/formats/import-text.ts";
import { turnRequest } from "../../src/formats/turn-request.ts";
import { otherFormat } from "../../src/protocols/catalogue.ts";
import { protocolFor } from "../../src/protocols/index.ts";
import { EARLIER, EXPECTED, holds, SENTENCES, shopRequest, TOOLS } from "../support/planted-miss.ts";
import { callIn, scriptedModel } from "../support/scripted-model.ts";
import { seededRandom } from "../support/seeded-random.ts";

/** `SEEDS=100 npx vitest run tests/evals/why.test.ts` prints the figures of docs/experiments.md. */
const SEEDS = Number(process.env.SEEDS ?? 5);
const ASTRAY = 0.05;
const RIVALS = TOOLS.filter((name) => name !== EXPECTED);

function missWith(fields) {
  const turn = turnRequest(importText(JSON.stringify({ ...shopRequest(), ...fields }))[0]);
  return missOf(turn, { expected: EXPECTED, otherFormat: otherFormat(turn.settings) });
}

const miss = missWith({});

/** `calls` says whether the model makes the call. Otherwise it calls `instead`, or answers. */
async function explain({ calls, instead }, { random = () => 1, cap = WHY_CAP, earlier = [] } = {}) {
  const model = scriptedModel((request) => {
    const [text, protocol] = [JSON.stringify(request), request.tools?.length ? "native" : "xml"];
    const has = (piece) => holds(text, piece);
    if (calls(has, protocol) !== random() < ASTRAY) return callIn(protocol, EXPECTED, { id: "5" });
    return instead && has(instead) ? callIn(protocol, instead, { id: "5" }) : "I am sorry to hear that.";
  });
  const ready = ({ variant }) => ({ variant, model, protocol: protocolFor(variant) });
  const ledger = new Ledger({ cap, earlier, ready, signal: new AbortController().signal });
  const explanation = await explainMiss(miss, ledger);
  const named = explanation.findings.flatMap(({ causes }) => causes.map(({ text }) => text));
  return { explanation, named, ledger, model, sentences: describeSearch(explanation, EXPECTED) };
}

const eachSuffices = (...causes) => ({ causes, calls: (has) => !causes.some(has) });

/** `pick` draws from a list, and never the same twice. */
const PLANTS = {
  "a rival that is called": (pick) => {
    const instead = pick(RIVALS);
    return { ...eachSuffices(instead), instead };
  },
  "a tool that is not called": (pick) => eachSuffices(pick(RIVALS)),
  "a sentence": (pick) => eachSuffices(pick(SENTENCES)),
  "a message": (pick) => eachSuffices(pick(EARLIER)),
  "the protocol": () => ({ causes: ["xml"], calls: (_has, protocol) => protocol === "xml" }),
  "two tools": (pick) => eachSuffices(pick(RIVALS), pick(RIVALS)),
  "two sentences": (pick) => eachSuffices(pick(SENTENCES), pick(SENTENCES)),
  "a tool and a sentence": (pick) => eachSuffices(pick(RIVALS), pick(SENTENCES)),
  "a tool, with a sentence that the call needs": (pick) => {
    const [cause, needed] = [pick(RIVALS), pick(SENTENCES)];
    return { causes: [cause], calls: (has) => has(needed) && !has(cause) };
  },
  "a sentence, with another that the call needs": (pick) => {
    const [cause, needed] = [pick(SENTENCES), pick(SENTENCES)];
    return { causes: [cause], calls: (has) => has(needed) && !has(cause) };
  },
  "no cause: a habit": () => ({ causes: [], calls: () => false }),
  "no cause: one tool too many, whichever": () => ({
    causes: [],
    calls: (has) => TOOLS.filter(has).length < 24,
  }),
  "no cause: chance": (_pick, random) => ({ causes: [], calls: () => random() < 0.5 }),
};

test(
  "with planted causes and one reply in twenty astray, it is right or silent",
  { timeout: SEEDS * 20_000 },
  async () => {
    const rows = {};
    for (const [at, [name, plant]] of Object.entries(PLANTS).entries()) {
      const row = { right: 0, silent: 0, wrong: 0 };
      const requests = [];
      for (let seed = 0; seed < SEEDS; seed++) {
        const random = seededRandom(1000 * at + seed);
        const picked = new Set();
        const pick = (list) => {
          const free = list.filter((item) => !picked.has(item));
          const item = free[Math.floor(random() * free.length)];
          return (picked.add(item), item);
        };
        const planted = plant(pick, random);
        const { named, ledger } = await explain(planted, { random });
        const isRight =
          named.length === planted.causes.length && planted.causes.every((it) => named.includes(it));
        row[isRight ? "right" : named.length === 0 ? "silent" : "wrong"]++;
        requests.push(ledger.requests);
      }
      requests.sort((a, b) => a - b);
      rows[name] = { ...row, median: requests[Math.floor(SEEDS / 2)], most: requests.at(-1) };
    }
    if (process.env.SEEDS) console.table(rows);
    const sum = (field) => Object.values(rows).reduce((total, row) => total + row[field], 0);
    const runs = SEEDS * Object.keys(rows).length;
    expect(sum("wrong") / runs).toBeLessThanOrEqual(0.005);
    expect(sum("right") / runs).toBeGreaterThanOrEqual(0.9);
    expect(Math.max(...Object.values(rows).map(({ most }) => most))).toBeLessThanOrEqual(200);
    for (const name of Object.keys(rows).slice(0, 5))
      expect(rows[name].median, name).toBeLessThanOrEqual(100);
  },
);

test("the answer is one sentence with its evidence", async () => {
  const { sentences } = await explain({ ...eachSuffices("cancel_order"), instead: "cancel_order" });
  expect(sentences).toEqual(["Without cancel_order it calls refund_order 10 times in 10; with it, 0 in 10."]);
});

test("too many tools are told as that, and none of them is blamed", async () => {
  const { sentences, named } = await explain({ calls: (has) => TOOLS.filter(has).length < 12 });
  expect(named).toEqual([]);
  expect(sentences[0]).toContain(
    "Leaving out 23 tools: it calls refund_order 10 times in 10; unchanged, 0 in 10.",
  );
});

test("a miss by chance is told with its rate, and nothing more is spent", async () => {
  let count = 0;
  const { sentences, ledger } = await explain({ calls: () => count++ % 2 === 0 });
  expect(sentences).toEqual(["The miss is chance: the same request calls refund_order 5 times in 10."]);
  expect(ledger.requests).toBe(10);
});

test("the cap holds, names nothing unconfirmed, and a higher one repeats no request", async () => {
  const planted = eachSuffices(SENTENCES[3], "list_coupon");
  const whole = await explain(planted);
  const first = await explain(planted, { cap: 60 });
  expect(first).toMatchObject({ named: [], explanation: { isCutShort: true } });
  expect(first.model.requests).toHaveLength(60);
  const rest = await explain(planted, { earlier: first.ledger.entries });
  expect(rest.named).toEqual(whole.named);
  expect(rest.model.requests).toHaveLength(whole.ledger.requests - 60);
});

test.each([
  ["none", "The request told the model to call no tool."],
  [
    { type: "function", function: { name: "cancel_order" } },
    "The request told the model to call cancel_order.",
  ],
])("a choice of %j is told as the cause before any request", (choice, message) => {
  expect(() => expensesOfWhy(missWith({ tool_choice: choice }), WHY_CAP)).toThrow(message);
});

test.each(["auto", "required", { type: "function", function: { name: EXPECTED } }])(
  "a choice of %j leaves something to find out",
  (choice) => expect(expensesOfWhy(missWith({ tool_choice: choice }), WHY_CAP)).toHaveLength(1),
);

describe("a name that two servers share", () => {
  const tools = ["shop", "bank"].map((server) => ({
    name: "refund",
    server,
    description: "",
    inputSchema: {},
  }));
  const find = (expected) => expectedTool({ request: { tools }, expected });

  test("is refused with the names that tell them apart", () => {
    expect(() => find("refund")).toThrow("Name it with its server: shop/refund or bank/refund.");
  });

  test.each(["bank/refund", "bank__refund", "mcp__bank__refund"])("is told apart as %s", (name) => {
    expect(find(name)).toBe(tools[1]);
  });
});

describe("pieces", () => {
  const withPrompt = (systemPrompt) => ({
    ...miss.request,
    settings: { ...miss.request.settings, systemPrompt },
  });
  const piecesIn = (request, kind) =>
    piecesOf(request, expectedTool(miss), miss.otherFormat).filter((piece) => piece.kind === kind);

  test("a call leaves with its result, and the question never leaves", () => {
    const messages = piecesIn(miss.request, "message");
    expect(messages.map(({ text }) => text)).toEqual([EARLIER[0], "Depot 12", ...EARLIER.slice(1)]);
    const { history } = requestWithout(miss.request, [messages[1]]);
    expect(history.flatMap(({ content }) => content).filter(({ type }) => type !== "text")).toEqual([]);
  });

  test.each([
    [
      "Be brief, e.g. one line. get_time tells it! Is v1.2 out?",
      ["Be brief, e.g. one line.", "get_time tells it!", "Is v1.2 out?"],
    ],
    [
      "你是客服。不要退款！“好。”\n1. 先问\n- 再答",
      ["你是客服。", "不要退款！", "“好。”", "1. 先问", "- 再答"],
    ],
  ])("the sentences of %j", (prompt, sentences) => {
    expect(piecesIn(withPrompt(prompt), "system").map(({ text }) => text)).toEqual(sentences);
  });

  test("the copies of a sentence leave together, also from a server's instructions", () => {
    const request = {
      ...withPrompt("No refunds. Be kind. No refunds."),
      serverInstructions: { shop: "Hello. No refunds." },
    };
    const pieces = piecesIn(request, "system");
    expect(pieces.map(({ text }) => text)).toEqual(["No refunds.", "Be kind.", "Hello."]);
    expect(requestWithout(request, [pieces[0]])).toMatchObject({
      settings: { systemPrompt: "Be kind." },
      serverInstructions: { shop: "Hello." },
    });
  });

  test("what is left of a prompt keeps its lines", () => {
    const request = withPrompt("One. Two. Three.\n\nFour.");
    const [, two, three] = piecesIn(request, "system");
    expect(requestWithout(request, [two]).settings.systemPrompt).toBe("One. Three.\n\nFour.");
    expect(requestWithout(request, [three]).settings.systemPrompt).toBe("One. Two. \n\nFour.");
  });
});
