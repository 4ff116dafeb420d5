import fc from "fast-check";
import { expect, test } from "vitest";
import { defaultSettings } from "../../src/agent/settings.ts";
import { type Breakdown, breakdownOf } from "../../src/analysis/breakdown.ts";
import { splitSystemText } from "../../src/analysis/passages.ts";
import { priceOf, totalPrice } from "../../src/analysis/price.ts";
import { callIn } from "../support/scripted-model.ts";
import { play, tool } from "./play.ts";

const offered = [
  tool("get_weather"),
  tool("get_alerts", { server: "noaa", description: "alerts ".repeat(200) }),
];
const labels = ({ shares }: Breakdown) => shares.map((share) => share.tool ?? share.category);
const tokensOf = ({ shares }: Breakdown, category: string) =>
  shares.find((share) => share.category === category)?.tokens;

async function secondTurn(protocol: "xml" | "native") {
  const replies = [callIn(protocol, "get_weather", { city: "Oslo" }), "Rain."];
  const turn = await play({
    protocol,
    offered,
    replies,
    systemPrompt: "be kind ".repeat(50),
    result: () => "rain ".repeat(500),
  });
  return { turn, sent: turn.sent! };
}

test.each([
  ["xml", ["system", "protocol", "noaa/get_alerts", "get_weather", "history", "results"]],
  ["native", ["system", "noaa/get_alerts", "get_weather", "history", "results"]],
] as const)("a request in %s is split by what each part is for", async (protocol, expected) => {
  const { turn, sent } = await secondTurn(protocol);
  const breakdown = breakdownOf(sent, turn);
  expect(labels(breakdown)).toEqual(expected);
  expect(tokensOf(breakdown, "system")! / 100).toBeCloseTo(1, 0);
  expect(tokensOf(breakdown, "results")! / 500).toBeCloseTo(1, 0);
  expect(breakdown.total / turn.message.turn!.estimate!.inputTokens).toBeCloseTo(1, 1);
  expect(breakdown.reported).toBeUndefined();
});

test("the environment details have a share of their own", async () => {
  const turn = await play({ protocol: "xml", mode: "plan", offered, replies: ["A plan."] });
  expect(labels(breakdownOf(turn.sent!, turn))).toContain("environment");
});

test("the shares add up to exactly the reported total", async () => {
  const { turn, sent } = await secondTurn("xml");
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2_000_000 }), (reported) => {
      const { shares, total } = breakdownOf(sent, turn, reported);
      expect([total, shares.reduce((sum, share) => sum + share.tokens, 0)]).toEqual([reported, reported]);
    }),
    { numRuns: 30 },
  );
});

test("a prompt in Cline's layout is split by its chapters and headings", () => {
  const text = [
    "You are an agent.",
    "====\n\nTOOL USE\n\nWrite tags.",
    "## read_file\nReads.",
    "# Examples\nSome.",
    "====\n\nMCP SERVERS\n\n### Available Tools\n- get_alerts: Alerts.\n    Input Schema: {}",
    "====\n\nRULES\n\nBe brief.",
  ].join("\n\n");
  const setup = {
    id: "",
    settings: defaultSettings(),
    tools: [tool("read_file"), tool("get_alerts", { server: "noaa" })],
  };
  const passages = splitSystemText(text, { setup, foreign: true });
  expect(
    passages.map((passage) => [passage.tool ?? passage.category, passage.text.trim().split("\n").at(-1)]),
  ).toEqual([
    ["system", "You are an agent."],
    ["protocol", "Write tags."],
    ["read_file", "Reads."],
    ["protocol", "Some."],
    ["protocol", "### Available Tools"],
    ["noaa/get_alerts", "    Input Schema: {}"],
    ["system", "Be brief."],
  ]);
});

test("a price says what it rests on", () => {
  const prices = { input: 3, output: 15, cachedInput: 0.5 };
  const usage = { inputTokens: 3e6, outputTokens: 1e6, cacheReadTokens: 2e6 };
  const computed = priceOf({ usage }, prices)!;
  const estimated = priceOf({ estimate: { inputTokens: 1e6, outputTokens: 0 } }, prices)!;
  expect(computed).toEqual({ dollars: 19, basis: "computed" });
  expect(priceOf({ usage: { ...usage, cost: 0 } }, prices)).toEqual({ dollars: 0, basis: "reported" });
  expect(priceOf({ usage }, undefined)).toBeUndefined();
  expect(totalPrice([computed, estimated])).toEqual({ dollars: 22, basis: "estimated" });
});

test("an MCP tool under the heading that release 0.1 gave it counts as a tool", () => {
  const definition =
    '### get_alerts (server: noaa)\nAlerts.\n\n# Limits\nUS only.\nArguments: {"type":"object"}';
  const setup = { id: "old", settings: { ...defaultSettings(), protocol: "xml" as const }, tools: offered };
  expect(splitSystemText(`Use tools.\n\n${definition}\n\nWhen you are done, say so.`, { setup })).toEqual([
    { category: "protocol", text: "Use tools.\n\n" },
    { category: "tool", tool: "noaa/get_alerts", text: definition },
    { category: "protocol", text: "\n\nWhen you are done, say so." },
  ]);
});
