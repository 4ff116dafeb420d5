import { describe, expect, test } from "vitest";
import { createMessage } from "../../src/agent/message.ts";
import { findingsOf, RULES } from "../../src/wire/findings/index.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { type Play, play, tool } from "./play.ts";

const OSLO = { city: "Oslo" };
const XML_CALL = xmlCall("get_weather", OSLO);
const JSON_CALL = '{"name": "get_weather", "arguments": {"city": "Oslo"}}';
const HERMES_CALL = `<tool_call>\n${JSON_CALL}\n</tool_call>`;
const call = (input: unknown = OSLO, name = "get_weather") => ({ calls: [[name, input]] });
const native = (reply: unknown, rest: Partial<Play> = {}): Play => ({ replies: [reply], ...rest });
const xml = (reply: unknown, rest: Partial<Play> = {}) => native(reply, { protocol: "xml", ...rest });
const words = (count: number) => "wind and rain ".repeat(count / 3);
const offering = (...names: string[]) => ({ offered: names.map((name) => tool(name)) });
const counted = (inputTokens: number, more = {}) => ({
  text: "Rain.",
  usage: { inputTokens, outputTokens: 2, ...more },
});
const longChat = Array.from({ length: 8 }, (_, index) =>
  createMessage(index % 2 ? "assistant" : "user", `${index} ${words(300)}`),
);
const switchedOff = { withheld: [{ name: "write_file", reason: "switched-off" as const }] };

/** What the finding says, the text that it marks, and one of its buttons. */
type Fires = [scene: Play, says: string, marks: string, fix: string];

const CASES: Record<keyof typeof RULES, { fires: Record<string, Fires>; quiet: Record<string, Play> }> = {
  writtenCall: {
    fires: {
      "a call as text in function-calling mode": [
        native(`Sure.\n${HERMES_CALL}`),
        "written as text",
        HERMES_CALL,
        "Retry in XML mode",
      ],
      "our XML in function-calling mode": [
        native(XML_CALL),
        "written as text",
        XML_CALL,
        "Retry in XML mode",
      ],
      "a call in the reasoning field": [
        native({ reasoning: `So: ${HERMES_CALL}` }),
        "inside the reasoning",
        HERMES_CALL,
        "Run the turn again",
      ],
      "a call in thinking tags": [
        xml(`<thinking>\n${XML_CALL}\n</thinking>`),
        "inside the reasoning",
        XML_CALL,
        "Edit the reply",
      ],
      "a call in a code fence": [
        xml(`I will call:\n\`\`\`xml\n${XML_CALL}\n\`\`\``),
        "code fence",
        XML_CALL,
        "Retry with function calling",
      ],
      "bare JSON in XML mode": [xml(JSON_CALL), "another dialect", JSON_CALL, "Retry with function calling"],
    },
    quiet: {
      "a call rehearsed and then made": xml(`<thinking>\n${XML_CALL}\n</thinking>\n${XML_CALL}`),
      "a call quoted in inline code": xml("You could write `<get_weather><city>Oslo</city></get_weather>`."),
      "a call that is told of afterwards": { replies: [call(), `I sent ${JSON_CALL} and it rains.`] },
      "JSON that names no tool": native('{"name": "Oslo", "arguments": {}}'),
    },
  },
  unknownTool: {
    fires: {
      "a near name": [
        native(call(OSLO, "get_wether")),
        "nearest name on offer is get_weather",
        "get_wether",
        "Reword get_weather",
      ],
      "a near name in XML": [
        xml(xmlCall("get_wether", OSLO)),
        "nearest name on offer is get_weather",
        "get_wether",
        "Edit the reply",
      ],
      "a name like no other": [native(call({}, "launch")), "No tool on offer", "launch", "Review the tools"],
    },
    quiet: {
      "a tool on offer": native(call()),
      "a tool that was switched off": native(call({}, "write_file"), switchedOff),
    },
  },
  unknownParameter: {
    fires: {
      "one that the schema lets through": [
        native(call({ ...OSLO, day: 2 })),
        "nearest name in its schema is days",
        '"day"',
        "Edit the reply",
      ],
      "one in place of a required one": [
        xml(xmlCall("get_weather", { citty: "Oslo" })),
        "schema is city",
        "<citty>",
        "Reword get_weather",
      ],
    },
    quiet: {
      "known parameters": native(call({ ...OSLO, days: 2 })),
      "a schema that invites any": native(call({ ...OSLO, day: 2 }), {
        offered: [
          tool("get_weather", { inputSchema: { ...tool("").inputSchema, additionalProperties: true } }),
        ],
      }),
    },
  },
  badArguments: {
    fires: {
      "a missing argument": [native(call({})), "lacks the argument city", "{}", "Reword get_weather"],
      "a mistyped argument": [
        native(call({ ...OSLO, days: "many" })),
        "wrong type for days",
        '"days"',
        "Edit the reply",
      ],
      "a value outside an enum": [
        native(call({ ...OSLO, unit: "K" })),
        "unit does not allow",
        '"unit"',
        "Edit the reply",
      ],
      "broken JSON in strict mode": [
        native(call('{"city": "Oslo",}'), { strict: true }),
        "could not be read",
        '"Oslo",}',
        "Retry without strict mode",
      ],
      "a dialect in strict mode": [
        xml(HERMES_CALL, { strict: true }),
        "another dialect",
        "<tool_call>",
        "Retry without strict mode",
      ],
    },
    quiet: {
      "good arguments": native(call({ ...OSLO, unit: "C" })),
      "arguments cut by the token limit": native({ ...call('{"city": "Os'), finishReason: "max-tokens" }),
    },
  },
  repairedCall: {
    fires: {
      "mended JSON": [
        native(call('{"city": "Oslo",}')),
        "had to be repaired",
        '"Oslo",}',
        "Retry in strict mode",
      ],
      "a quoted number": [native(call({ ...OSLO, days: "2" })), "converted", '"2"', "Retry in strict mode"],
      "another dialect": [xml(HERMES_CALL), "another dialect", "<tool_call>", "Retry with function calling"],
    },
    quiet: {
      "a number in XML, where every value is text": xml(xmlCall("get_weather", { ...OSLO, days: 2 })),
    },
  },
  cutOff: {
    fires: {
      "an answer": [
        native({ text: "It will ra", finishReason: "max-tokens" }, { sampling: { maxTokens: 500 } }),
        "allowed 500 tokens",
        "will ra",
        "Retry with a limit of 2000",
      ],
      reasoning: [
        native({ reasoning: "Let me thi", finishReason: "max-tokens" }),
        "spent on reasoning",
        "me thi",
        "Review the settings",
      ],
    },
    quiet: { "an answer within the limit": native("Rain.", { sampling: { maxTokens: 500 } }) },
  },
  inventedResult: {
    fires: {
      "after a call": [
        xml(`${XML_CALL}\n[get_weather] Result:\nSunny`),
        "was dropped",
        "Result:",
        "Retry with function calling",
      ],
      "with no call at all": [
        native("Action: look it up\nObservation: sunny"),
        "made up",
        "Observation: sunny",
        "Run the turn again",
      ],
    },
    quiet: {
      "closing words after a call": xml(`${XML_CALL}\nI will wait for the result now and tell you soon:`),
      "a real result quoted": { replies: [call(), "Observation: Rain"] },
      "an example in a code block": native("ReAct looks like:\n```\nObservation: sunny\n```"),
    },
  },
  repeatedCall: {
    fires: {
      "twice in a row, in any key order": [
        { replies: [call({ city: "Oslo", days: 1 }), call({ days: 1, city: "Oslo" })] },
        "made 2 times",
        "Oslo",
        "Edit the result",
      ],
    },
    quiet: {
      "other arguments": { replies: [call(), call({ city: "Bern" })] },
      "a later look that finds something new": {
        replies: [call(), call({ city: "Bern" }), call()],
        result: () => crypto.randomUUID(),
      },
    },
  },
  withheldTool: {
    fires: {
      "one that the model called": [
        native(call({}, "write_file"), switchedOff),
        "was switched off",
        "write_file",
        "Switch it on and retry",
      ],
      "one that the user named in Plan mode": [
        native("I cannot.", {
          ask: "Use write_file.",
          mode: "plan",
          withheld: [{ name: "write_file", reason: "plan-mode" }],
        }),
        "Plan mode hid",
        "write_file",
        "Retry in Act mode",
      ],
    },
    quiet: {
      "one that nobody asked for": native("Rain.", switchedOff),
      "a name that is only a word here": native("I can fetch it.", {
        withheld: [{ name: "fetch", reason: "switched-off" }],
      }),
    },
  },
  renamedTool: {
    fires: {
      "a name that providers refuse": [
        native("Rain.", offering("weather.get")),
        "weather.get was renamed",
        "weather_get",
        "Retry in XML mode",
      ],
    },
    quiet: {
      "an accepted name": native("Rain."),
      "XML mode, which keeps the name": xml("Rain.", offering("weather.get")),
    },
  },
  cappedResult: {
    fires: {
      "a long result": [
        native(call(), { resultLimit: 10, result: () => "0123456789LOST" }),
        "first 10 of 14",
        "LOST",
        "Retry with the whole result",
      ],
    },
    quiet: { "a result at the limit": native(call(), { resultLimit: 10, result: () => "0123456789" }) },
  },
  compactedHistory: {
    fires: {
      "a history near the limit": [
        native("Rain.", { before: longChat, contextLimit: 2000 }),
        "no longer sees",
        "wind and rain",
        "Review the settings",
      ],
    },
    quiet: { "a history that fits": native("Rain.", { before: longChat, contextLimit: 100_000 }) },
  },
  truncatedPrompt: {
    fires: {
      "a count that stops at a context size": [
        native(counted(2048), { ask: words(9000) }),
        "it counted 2048",
        "2048",
        "Retry within 2048 tokens",
      ],
    },
    quiet: {
      "another tokenizer's count": native(counted(7000), { ask: words(9000) }),
      "a small prompt": native(counted(10)),
    },
  },
  droppedTools: {
    fires: {
      "a templated prompt without them": [
        native("Rain.", { templated: "<|user|>Use get_weather" }),
        "template drops",
        "<|user|>",
        "Retry in XML mode",
      ],
      "llama-server's count without them": [
        native(counted(12, { prefillTokensPerSecond: 90 })),
        "probably drops",
        "12",
        "Retry in XML mode",
      ],
    },
    quiet: {
      "a templated prompt with them": native("Rain.", {
        templated: "get_weather: Tells the forecast for a city.",
      }),
      "XML mode": xml("Rain.", { templated: "<|user|>" }),
    },
  },
  undescribedTool: {
    fires: {
      "a blank description": [
        native("Rain.", { offered: [tool("get_weather", { description: " " })] }),
        "no description",
        '"description":""',
        "Reword get_weather",
      ],
    },
    quiet: { "a described tool": native("Rain.") },
  },
  similarNames: {
    fires: {
      "a difference of spelling": [
        native("Rain.", offering("get_weather", "getWeather")),
        "nearly the same",
        "getWeather",
        "Retry without getWeather",
      ],
    },
    quiet: {
      "opposite conversions": native("Rain.", offering("json_to_csv", "csv_to_json")),
      "a shared word": native("Rain.", offering("read_file", "write_file")),
    },
  },
  outsizedTools: {
    fires: {
      "one large tool": [
        xml("Rain.", { offered: [tool("get_weather", { description: words(900) })] }),
        "definition of get_weather is",
        "wind and rain",
        "Reword get_weather",
      ],
      "very many tools": [
        native("Rain.", offering(...Array.from({ length: 100 }, (_, index) => `tool_${index}_x`))),
        "100 tools take",
        "tool_",
        "Review the tools",
      ],
    },
    quiet: {
      "a small tool in a tiny prompt": native("Rain."),
      "a large tool in a far larger prompt": native("Rain.", {
        ask: words(6000),
        offered: [tool("get_weather", { description: words(900) })],
      }),
    },
  },
};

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

test("the gravest finding comes first", async () => {
  const findings = findingsOf(await play(native(call({}), offering("get_weather", "getWeather", "a.b"))));
  expect(findings.map(({ severity }) => severity)).toEqual(["error", "warning", "note"]);
});
