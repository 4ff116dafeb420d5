import { expect, test } from "vitest";
import { expectationOf } from "../../src/analysis/expectation.ts";
import { type Play, play, tool } from "./play.ts";

const offered = [tool("get_time"), tool("get_weather", { server: "noaa" })];

test.each<
  [string, Partial<Play>, string, { sent: boolean; says: string; definition?: string; fix?: string }]
>([
  [
    "as a function",
    {},
    "get_weather",
    { sent: true, says: "as a function, number 2 of 2", definition: '"name": "get_weather"' },
  ],
  [
    "in the system prompt",
    { protocol: "xml" },
    "noaa/get_weather",
    { sent: true, says: "in the system prompt", definition: "Tells the forecast" },
  ],
  ["under an alias", { offered: [tool("a.b")] }, "a.b", { sent: true, says: "knows it only as a_b" }],
  ["but forbidden", { toolChoice: "none" }, "get_time", { sent: true, says: "call no tool" }],
  [
    "but lost in the template",
    { templated: "<|user|>" },
    "get_time",
    { sent: true, says: "describes none", fix: "Retry in XML mode" },
  ],
  [
    "not, being off",
    { withheld: [{ name: "x", reason: "switched-off" }] },
    "x",
    { sent: false, says: "switched off", fix: "Switch it on and retry" },
  ],
  [
    "not, in Plan mode",
    { withheld: [{ name: "x", reason: "plan-mode" }] },
    "x",
    { sent: false, says: "Plan mode", fix: "Retry in Act mode" },
  ],
  ["not, being unknown", {}, "get_tiem", { sent: false, says: "nearest name is get_time" }],
])("an expected tool was sent %s", async (_, scene, name, expected) => {
  const {
    sent,
    facts,
    definition = "",
    fixes,
  } = expectationOf(await play({ replies: ["No."], offered, ...scene }), name);
  expect(sent).toBe(expected.sent);
  expect(facts.join(" ")).toContain(expected.says);
  expect(definition).toContain(expected.definition ?? "");
  if (expected.fix) expect(fixes[0]?.label).toBe(expected.fix);
});

test("it shows where the model thought of the tool", async () => {
  const turn = await play({ replies: [{ reasoning: "No need for get_time.", text: "Noon." }], offered });
  expect(expectationOf(turn, "get_time").mention).toMatchObject({
    source: "reasoning",
    before: "No need for ",
  });
});
