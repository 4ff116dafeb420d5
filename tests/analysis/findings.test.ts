import { describe, expect, test } from "vitest";
import { findingsOf, RULES } from "../../src/analysis/findings/index.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { type Play, play, tool } from "./play.ts";
import { REPLY_CASES } from "./reply-cases.ts";
import { type Cases, OSLO, XML_CALL, call, native, xml, offering, counted } from "./scenes.ts";
import { SETUP_CASES } from "./setup-cases.ts";

const CASES: Record<keyof typeof RULES, Cases> = { ...REPLY_CASES, ...SETUP_CASES };

describe.each(Object.entries(CASES))("%s", (rule, { fires, quiet }) => {
  const found = async (scene: Play) =>
    findingsOf(await play(scene)).filter((finding) => finding.rule === rule);

  test.each(Object.entries(fires))("fires on %s", async (_, [scene, says, marks, fix]) => {
    const [finding, ...others] = await found(scene);
    expect(`${finding?.title}. ${finding?.explanation}`).toContain(says);
    expect(finding?.evidence.marked).toContain(marks);
    expect(finding?.fixes.map(({ label }) => label)).toContain(fix);
    expect(others).toEqual([]);
  });

  test.each(Object.entries(quiet))("is quiet on %s", async (_, scene) => {
    expect(await found(scene)).toEqual([]);
  });
});

test.each<[string, Play]>([
  ["a function call", native({ reasoning: "I need get_weather.", ...call() })],
  ["the answer after it", { replies: [call(), counted(120)] }],
  ["an XML call", xml(`<thinking>Look it up.</thinking>\n${XML_CALL}`)],
  [
    "a completion",
    { protocol: "xml", replies: [XML_CALL, xmlCall("attempt_completion", { result: "Rain." })] },
  ],
  ["an answer with no tools", native("Rain.", { offered: [] })],
])("a clean turn has no findings: %s", async (_, scene) => {
  expect(findingsOf(await play(scene))).toEqual([]);
});

test("another agent's call is checked against the tools in its request", async () => {
  const { message, ...record } = await play(native(call()));
  const foreign = (toolName: string, input: unknown) =>
    findingsOf({
      ...record,
      setup: undefined,
      message: {
        ...message,
        turn: undefined,
        content: [{ type: "tool-call", toolCallId: "1", toolName, input }],
      },
    }).map(({ rule }) => rule);
  expect(foreign("get_weather", OSLO)).toEqual([]);
  expect(foreign("get_weather", { city: 7 })).toEqual(["badArguments"]);
  expect(foreign("get_wether", OSLO)).toEqual(["unknownTool"]);
});

test("the audit's findings are one finding of the turn, and each keeps its fixes", async () => {
  const offered = [tool("get_weather", { description: "" }), tool("getWeather")];
  const [finding, ...others] = findingsOf(await play(native("Rain.", { offered })));
  expect(others).toEqual([]);
  expect(finding?.details?.map(({ title, fixes }) => [title, ...fixes.map(({ label }) => label)])).toEqual([
    [expect.stringContaining("no description"), "Reword get_weather", "Retry without get_weather"],
    [expect.stringContaining("nearly the same"), "Reword getWeather", "Retry without getWeather"],
  ]);
});

test("the gravest finding comes first", async () => {
  const findings = findingsOf(await play(native(call({}), offering("get_weather", "getWeather", "a.b"))));
  expect(findings.map(({ severity }) => severity)).toEqual(["error", "warning", "note"]);
});
