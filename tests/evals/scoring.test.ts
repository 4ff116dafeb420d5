import { JSDOM } from "jsdom";
import { describe, expect, test } from "vitest";
import { isJsonObject } from "../../src/agent/json.ts";
import { Masker } from "../../src/agent/masker.ts";
import { turnAt } from "../../src/analysis/turn-record.ts";
import { caseOf } from "../../src/evals/case-messages.ts";
import { readCase, readSuite } from "../../src/evals/read-suite.ts";
import { reportOf } from "../../src/evals/report.ts";
import { STARTER_SUITE } from "../../src/evals/starter-suite.ts";
import { writeReport } from "../../src/evals/write-report.ts";
import { repliesFor, trialOf } from "./oracle.ts";

const starter = (id: string) => STARTER_SUITE.cases.find((testCase) => testCase.id === id)!;
const calling = (...calls: [string, unknown][]) => ({ calls });
const weather = (city: unknown): [string, unknown] => ["get_weather", { city }];

function spoil(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(spoil);
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, spoil(inner)]));
  return typeof value === "number" ? value + 1 : typeof value === "string" ? `not ${value}` : !value;
}

test("the starter suite is a valid suite", () => {
  expect(readSuite({ name: "", text: JSON.stringify(STARTER_SUITE) })).toEqual(STARTER_SUITE);
});

describe.each(["xml", "native"] as const)("on the starter suite, under %s", (protocol) => {
  test("a model that gives the expected calls scores 100%", async () => {
    for (const testCase of STARTER_SUITE.cases) {
      const { score } = await trialOf(STARTER_SUITE, testCase, repliesFor(testCase, protocol), { protocol });
      expect(score, testCase.id).toEqual({ outcome: "passed" });
    }
  });

  test("a model that gives wrong values scores 0%", async () => {
    for (const testCase of STARTER_SUITE.cases.filter((it) => it.expect.calls?.length)) {
      const { score } = await trialOf(STARTER_SUITE, testCase, repliesFor(testCase, protocol, spoil), {
        protocol,
      });
      expect(score, testCase.id).toMatchObject({ outcome: "failed", kind: "wrong-value" });
    }
  });
});

test("a quote that ends inside a key says that it was cut, so an export can mask what is left", async () => {
  const key = `sk-${"a1B2".repeat(10)}`;
  const { score } = await trialOf(STARTER_SUITE, starter("weather"), ["x".repeat(290) + key], {
    protocol: "native",
  });
  expect(new Masker([[key]]).mask(JSON.stringify(score))).toContain(`x${"•".repeat(10)}…`);
});

test.each([
  ["no-call", "weather", ["It is sunny."]],
  ["no-call", "find-then-cancel", [calling(["find_order", { email: "lee@example.com" }]), "Found it."]],
  ["call-as-text", "weather", ['{"name": "get_weather", "arguments": {"city": "Lisbon"}}']],
  ["unexpected-call", "greeting", [calling(weather("Oslo"))]],
  ["unknown-tool", "weather", [calling(["get_climate", {}])]],
  ["wrong-tool", "choose-time", [calling(weather("Nairobi"))]],
  ["wrong-count", "two-cities", [calling(weather("Cairo"))]],
  ["wrong-count", "weather", [calling(weather("Lisbon"), weather("Lisbon"))]],
  ["unreadable-call", "weather", [calling(["get_weather", "Lisbon"])]],
  ["missing-parameter", "event", [calling(["create_event", { title: "x", when: { date: "2026-03-09" } }])]],
  ["unexpected-parameter", "weather", [calling(["get_weather", { city: "Lisbon", unit: "C" }])]],
  ["wrong-type", "weather", [calling(weather(7))]],
  [
    "wrong-type",
    "event",
    [calling(["create_event", { title: 7, when: { date: "2026-03-09", time: "14:30" } }])],
  ],
  ["wrong-value", "weather", [calling(weather("lisbon"))]],
  ["wrong-answer", "weather-then-answer", [calling(weather("Quito")), "It is warm."]],
  ["cut-off", "weather", [{ ...calling(weather("Lisbon")), finishReason: "max-tokens" }]],
  ["cut-off", "greeting", [{ reasoning: "Hm", finishReason: "max-tokens" }]],
])("a failure is classed as %s in %s", async (kind, id, replies) => {
  expect((await trialOf(STARTER_SUITE, starter(id), replies)).score).toMatchObject({
    outcome: "failed",
    kind,
  });
});

test.each([
  ["unreadable-call", "weather", "xml"],
  ["unexpected-call", "greeting", "xml"],
  ["call-as-text", "weather", "native"],
] as const)("a call in a made-up layout is classed as %s in %s under %s", async (kind, id, protocol) => {
  const reply = "<tool_call>\n<name>get_weather</name>\n<city>Lisbon</city>\n</tool_call>";
  expect((await trialOf(STARTER_SUITE, starter(id), [reply], { protocol })).score).toMatchObject({ kind });
});

test("a mended call is right after repair, and wrong under Strict", async () => {
  const replies = [calling(["set_timer", { minutes: "25" }])];
  expect((await trialOf(STARTER_SUITE, starter("timer"), replies)).score.outcome).toBe("repaired");
  const { score } = await trialOf(STARTER_SUITE, starter("timer"), replies, {
    protocol: "native",
    strict: true,
  });
  expect(score).toMatchObject({ kind: "wrong-type" });
});

test("an endpoint's failure is not the model's, even where silence would pass", async () => {
  const failure = { code: "server-down", message: "Down.", remedy: "Start it." };
  expect((await trialOf(STARTER_SUITE, starter("greeting"), [{ failure }])).score).toEqual({
    outcome: "error",
    failure,
  });
});

test("calls pair up in any order, also where a loose pattern could take a strict one's call", async () => {
  const calls = [{ name: "get_weather" }, { name: "get_weather", arguments: { city: "Oslo" } }];
  const { score } = await trialOf(STARTER_SUITE, { ...starter("weather"), expect: { calls } }, [
    calling(weather("Oslo"), weather("Lima")),
  ]);
  expect(score.outcome).toBe("passed");
});

test("a canned result reaches the model, and no request follows the last expected call", async () => {
  const testCase = starter("find-then-cancel");
  const { requests } = await trialOf(STARTER_SUITE, testCase, repliesFor(testCase, "native"));
  expect(requests).toHaveLength(2);
  expect(requests[1].messages.at(-1).content).toContain("R-7304");
});

test("a variant rewords tools and replaces the prompt, and each repeat has its own seed", async () => {
  const variant = {
    protocol: "xml" as const,
    systemPrompt: "Be brief.",
    sampling: { seed: 5 },
    tools: { get_weather: { description: "Sky report." } },
  };
  const { requests, setup } = await trialOf(
    STARTER_SUITE,
    { ...starter("weather"), systemPrompt: "Be long." },
    ["No."],
    variant,
    2,
  );
  expect(requests[0].messages[0].content).toMatch(/^Be brief\.[^]*Sky report\./);
  expect(setup.settings.sampling.seed).toBe(7);
});

test("a case made of a turn sends that turn's request again, and expects its calls", async () => {
  const testCase = starter("find-then-cancel");
  const replies = repliesFor(testCase, "native");
  const { messages, setup, requests } = await trialOf(STARTER_SUITE, testCase, replies);
  const saved = readCase(JSON.stringify(caseOf("saved", { ...turnAt(messages, 3), setup })), STARTER_SUITE);
  const again = await trialOf(STARTER_SUITE, saved, replies.slice(1));
  const withoutIds = (request: unknown) => JSON.stringify(request).replace(/id":"\w+"/g, "");
  expect(withoutIds(again.requests[0])).toBe(withoutIds(requests[1]));
  expect(again.score.outcome).toBe("passed");
});

describe("a call that is written as text", () => {
  const written = '<tool_call>\n{"name": "get_weather", "arguments": {"city": "Oslo"}}\n</tool_call>';
  const noCall = { ...starter("weather"), expect: { calls: [] } };

  test.each(["xml", "native"] as const)("fails where none is expected, under %s", async (protocol) => {
    const { score } = await trialOf(STARTER_SUITE, noCall, [written], { protocol });
    expect(score).toMatchObject({ outcome: "failed", kind: "unexpected-call" });
  });

  test("is what a case made of its turn expects", async () => {
    const { messages, setup } = await trialOf(STARTER_SUITE, noCall, [written]);
    const made = caseOf("made", turnAt(messages, 1, new Map([[setup.id, setup]])));
    expect(made.expect).toEqual({ calls: [{ name: "get_weather", arguments: { city: "Oslo" } }] });
  });
});

test("an unknown operator is refused by name, unless the tool takes such an object", () => {
  const properties = {
    city: { type: "string" },
    note: { anyOf: [{ type: "string" }, { type: "null" }] },
    filter: { type: "object" },
    $top: { type: "number" },
  };
  const read = (pattern) => () =>
    readCase(
      JSON.stringify({
        id: "a",
        tools: [{ name: "find", inputSchema: { type: "object", properties } }],
        messages: [{ role: "user", content: "Go" }],
        expect: { calls: [{ name: "find", arguments: pattern }] },
      }),
      { name: "s", cases: [] },
    );
  expect(read({ city: { $regex: "^O" } })).toThrow("There is no matcher $regex.");
  expect(read({ note: { $oneOf: [{ $contains: "a" }] } })).toThrow("There is no matcher $contains.");
  expect(read({ filter: { age: { $gt: 5 } }, $top: 3 })).not.toThrow();
});

test("tokens that no endpoint reported are marked as estimates, and JUnit keeps a reply as text", async () => {
  const { score, spent } = await trialOf(STARTER_SUITE, starter("weather"), ["</failure>&\u0001"]);
  const trials = [{ case: 0, variant: 0, repeat: 0, ...score, ...spent }];
  const report = reportOf(
    { suite: "Suite", cases: ["weather"] },
    [{ label: 'a "b"', model: "m", protocol: "native" }],
    trials,
  );
  expect(report.results[0].estimated).toBe(true);
  expect(writeReport(report, "csv")).toMatch(/tokens_estimated,question\r\n.*,true,\r\n$/s);
  const { document } = new JSDOM(writeReport(report, "xml"), { contentType: "text/xml" }).window;
  expect(
    document.querySelector("testsuite[failures='1'] > testcase[name=weather] > failure[type=no-call]")
      .textContent,
  ).toBe("</failure>&\uFFFD");
});

test("a case made of a turn with two calls of one tool keeps each result with its arguments", async () => {
  const cities = ["Oslo", "Lima"];
  const results = cities.map((city) => ({
    name: "get_weather",
    arguments: { city },
    output: `Mild in ${city}`,
  }));
  const testCase = {
    ...starter("weather"),
    results,
    expect: { calls: results.map(({ name }) => ({ name })), contains: ["Mild"] },
  };
  const { messages } = await trialOf(STARTER_SUITE, testCase, [calling(...cities.map(weather)), "Mild."]);
  expect(caseOf("made", turnAt(messages, 1, new Map())).results).toEqual(results);
});
