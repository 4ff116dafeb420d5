import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { decodeSuiteFile, MAX_SUITE_BYTES } from "../../src/evals/json-source.ts";
import { readSuite, readSuites } from "../../src/evals/read-suite.ts";
import { repliesFor, trialOf } from "./oracle.ts";

const SUITE = `{
  "name": "Mine",
  "tools": [{ "name": "ping", "inputSchema": {} }],
  "cases": [
    {
      "id": "one",
      "messages": [{ "role": "user", "content": "Ping." }],
      "expect": { "calls": [{ "name": "ping", "arguments": { "to": { "$any": true } } }] }
    }
  ]
}`;
const file = (text: string, name = "file.json") => ({ name, text });

describe("a suite", () => {
  test.each([
    ['"role": "user"', '"role": "usr"', /cases\[0\]\.messages\[0\]\.role on line 7 .*"user"/],
    ['"id": "one",', "", /cases\[0\]\.id on line 5 .*missing/],
    ['"id": "one",', '"id": "one", "expects": 1,', /cases\[0\]\.expects on line 6 .*no such field/],
    ['"id": "one",', '"id": "one", "tools": ["pong"],', /cases\[0\]\.tools\[0\] on line 6/],
    ['"id": "one",', '"id": "one"', /not valid JSON on line 7/],
    ['[{ "name": "ping", "arg', '[{ "name": "pong", "arg', /calls\[0\]\.name on line 8 .*no tool pong/],
    ['"$any": true', '"$oneof": [1]', /arguments\.to on line 8 .*\$oneOf/],
    ['"expect": {', '"expect": { "contains": ["x"],', /calls\[0\] on line 8 .*"results"/],
    ['"role": "user"', '"role": "assistant"', /messages\[0\] on line 7/],
    ['"inputSchema": {}', `"inputSchema": ${"[".repeat(100_000)}`, /line 3 is nested/],
    ['"inputSchema": {}', `"inputSchema": /* " */ ${"[".repeat(100_000)}`, /line 3 is nested/],
    [
      '"role": "user"',
      '"role": "user", "calls": [{"name": "ping", "output": 1}]',
      /messages\[0\]\.calls on line 7/,
    ],
    [SUITE, "[]", /list of cases/],
    [SUITE, "", /not valid JSON on line 1/],
  ])("names the line and the field of mistake %#", (right, wrong, message) => {
    expect(() => readSuite(file(SUITE.replace(right, () => wrong)))).toThrow(message);
  });

  test("may have comments, trailing commas, CRLF and a byte order mark, in UTF-8 or UTF-16", () => {
    const text = `\uFEFF// Mine\n${SUITE.replace('"Ping." }', '"Ping.", }')}`.replaceAll("\n", "\r\n");
    for (const encoding of ["utf8", "utf16le"] as const)
      expect(readSuite(file(decodeSuiteFile(Buffer.from(text, encoding))))).toEqual(readSuite(file(SUITE)));
  });

  test("is refused when it is too large, or in another encoding", () => {
    expect(() => decodeSuiteFile(new Uint8Array(MAX_SUITE_BYTES + 1))).toThrow("32 MB");
    expect(() => decodeSuiteFile(Buffer.from("café", "latin1"))).toThrow("UTF-8");
  });
});

describe("BFCL", () => {
  const properties = {
    town: { type: "string" },
    span: { type: "tuple", items: { type: "float" } },
    budget: { type: "dict", properties: { most: { type: "float" }, type: { type: "any" } } },
    pets: { type: "boolean", optional: true },
  };
  const functions = [
    {
      name: "homes.find",
      description: "Finds homes.",
      parameters: { type: "dict", properties, required: ["town"] },
    },
  ];
  const question = {
    id: "q_0",
    question: [
      [
        { role: "system", content: "Help." },
        { role: "user", content: "Find one." },
      ],
    ],
    function: functions,
  };
  const truth = {
    town: ["St. John's", "SJ"],
    span: [[1.5, 2]],
    budget: [{ most: [900], type: ["", "rent"] }],
    pets: ["", true],
  };
  const lines = (...records: object[]) => records.map((record) => JSON.stringify(record)).join("\n");
  const questions = file(lines(question), "set.json");
  const answers = file(lines({ id: "q_0", ground_truth: [{ "homes.find": truth }] }));
  const suite = readSuite(questions, answers);
  const least = { town: "SJ", span: [1.5, 2], budget: { most: 900 } };

  test("has its types mapped, and its system message kept", () => {
    expect(suite.cases[0]).toMatchObject({ systemPrompt: "Help.", messages: [{ content: "Find one." }] });
    expect(JSON.stringify(suite.cases[0]!.tools)).not.toMatch(/dict|float|tuple|"any"|optional/);
  });

  test.each(["xml", "native"] as const)(
    "passes its own answer under %s, dotted name and all",
    async (protocol) => {
      const { score } = await trialOf(suite, suite.cases[0]!, repliesFor(suite.cases[0]!, protocol), {
        protocol,
      });
      expect(score.outcome).toBe("passed");
    },
  );

  test.each([
    [least, undefined],
    [{ ...least, town: 'st john"s', pets: true }, undefined],
    [{ ...least, pets: false }, "wrong-value"],
    [{ ...least, span: [2, 1.5] }, "wrong-value"],
    [{ ...least, budget: { type: "rent" } }, "missing-parameter"],
    [{ ...least, rooms: 2 }, "unexpected-parameter"],
  ])("judges %j", async (input, kind) => {
    const { score } = await trialOf(suite, suite.cases[0]!, [{ calls: [["homes_find", input]] }]);
    expect(score).toMatchObject(kind ? { kind } : { outcome: "passed" });
  });

  test("expects no call without answers", () => {
    expect(readSuite(questions).cases[0]!.expect).toEqual({ calls: [] });
  });

  test("expects any call in the relevance set, and none in the irrelevance set", async () => {
    const set = readSuite(
      file(lines({ ...question, id: "live_relevance_0" }, { ...question, id: "live_irrelevance_0" })),
    );
    expect(set.cases.map((it) => it.expect)).toEqual([{ anyCall: true }, { calls: [] }]);
    const judge = async (reply) => (await trialOf(set, set.cases[0], [reply])).score;
    expect(await judge({ calls: [["homes_find", least]] })).toEqual({ outcome: "passed" });
    expect(await judge("No.")).toMatchObject({ kind: "no-call" });
  });

  test.each(["xml", "native"])(
    "takes an empty optional list, and answers that break their schema, under %s",
    async (protocol) => {
      const accepted = { town: [true], span: ["", [1]], pets: [null] };
      const set = readSuite(
        questions,
        file(lines({ id: "q_0", ground_truth: [{ "homes.find": accepted }] })),
      );
      const replies = repliesFor(set.cases[0], protocol, (input) => ({ ...input, span: [] }));
      expect((await trialOf(set, set.cases[0], replies, { protocol })).score.outcome).toBe("repaired");
    },
  );

  const indented = (value: unknown) => JSON.stringify(value, undefined, 2);
  const second = { ...question, id: "q_1" };

  test.each([
    ["indented", `${indented(question)}\n${indented(second)}\n`],
    ["a list", indented([question, second])],
    ["a list on one line", JSON.stringify([question, second])],
    ["commented", `// Two {\r\n${lines(question)}\r\n\r\n${lines(second)}`],
  ])("may be %s", (_, text) => {
    expect(readSuite(file(text))).toEqual(readSuite(file(lines(question, second))));
  });

  test("is told from a suite by its own fields, not by a parameter's name", () => {
    const parameters = { type: "dict", properties: { cases: { type: "integer" } } };
    const text = lines({ function: [{ name: "count", parameters }], id: "q_0", question: question.question });
    expect(readSuite(file(text)).matching).toBe("bfcl");
  });

  test.each([
    [`${lines(question).slice(0, -1)}\n${lines(second)}`, /not valid JSON on line 1\./],
    [`${lines(question)}\n${lines(second).slice(0, 20)}`, /not valid JSON on line 2\./],
    [`${lines(question)}\nand\n${lines(second)}`, /not valid JSON on line 2\./],
    [`${lines(question)}\n${indented({ ...second, id: 1 })}`, /id on line 3 /],
  ])("names the line of broken text %#", (text, message) => {
    expect(() => readSuite(file(text))).toThrow(message);
  });

  test("pairs files that were chosen together", () => {
    expect(readSuites([answers, file(SUITE), questions])).toEqual([readSuite(file(SUITE)), suite]);
    expect(() => readSuites([answers])).toThrow("answers, not its questions");
  });

  test.each([
    [second, /id on line 2 .*no answer for q_1/],
    [
      { ...question, question: [...question.question, ...question.question] },
      /question on line 2 .*single-turn/,
    ],
    [{ ...question, function: [{ name: 3 }] }, /function\[0\]\.name on line 2/],
  ])("refuses a bad line %#", (record, message) => {
    expect(() => readSuite(file(lines(question, record)), answers)).toThrow(message);
  });
});

test("the manual's suite can be read and passed", async () => {
  const [, text = ""] = /```json\n([^]*?)```/.exec(readFileSync("docs/evaluation.md", "utf8")) ?? [];
  const suite = readSuite(file(text));
  const { score } = await trialOf(suite, suite.cases[0]!, repliesFor(suite.cases[0]!, "native"));
  expect(score.outcome).toBe("passed");
});
