import { describe, expect, test } from "vitest";
import { reworded } from "../../src/agent/reword.ts";
import { readSuite } from "../../src/evals/read-suite.ts";
import { runTrial } from "../../src/evals/run-trial.ts";
import { withVersion } from "../../src/evals/suite.ts";
import { wordingChanges, writeChanges } from "../../src/evals/wording-changes.ts";
import { CALL_FORMATS } from "../../src/protocols/catalogue.ts";
import { protocolFor } from "../../src/protocols/index.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { trialOf } from "./oracle.ts";

const inputSchema = { type: "object", properties: { path: { type: "string" } } };
const tools = ["read", "write", "erase"].map((name) => ({ name, description: "", inputSchema }));
const results = tools.map(({ name }) => ({ name, output: "OK" }));
const suiteOf = (wanted, more = {}) =>
  readSuite({
    name: "",
    text: JSON.stringify({
      name: "S",
      tools,
      cases: [{ id: "c", messages: [{ role: "user", content: "Go" }], results, expect: wanted }],
      ...more,
    }),
  });
const call = (name, input = {}) => ({ calls: [[name, input]] });
const both = [{ name: "read" }, { name: "write" }];
const text = { calls: [{ name: "read", arguments: { path: { $pattern: "\\.txt$" } } }] };

test.each([
  [{ calls: both }, [call("write"), call("read")], "passed"],
  [{ calls: both, ordered: true }, [call("read"), call("write")], "passed"],
  [{ calls: both, ordered: true }, [call("write"), call("read")], "wrong-order"],
  [{ forbidden: ["erase"] }, [call("read"), "Done."], "passed"],
  [{ forbidden: ["erase"] }, [call("read"), call("erase"), "Done."], "forbidden-tool"],
  [{ calls: [both[0]], forbidden: ["erase"] }, [call("read"), call("erase")], "forbidden-tool"],
  [text, [call("read", { path: "a.txt" })], "passed"],
  [text, [call("read", { path: "a.txt.bak" })], "wrong-value"],
  [{ calls: [both[0]], lacks: ["sorry"] }, [call("read"), "Here."], "passed"],
  [{ calls: [both[0]], lacks: ["sorry"] }, [call("read"), "Sorry, no."], "wrong-answer"],
])("%j on %j is %s", async (wanted, replies, verdict) => {
  const suite = suiteOf(wanted);
  const { score } = await trialOf(suite, suite.cases[0], replies, { protocol: "native" });
  expect(score.kind ?? score.outcome).toBe(verdict);
  expect(withVersion(suite).version).toBe(Object.keys(wanted).length === 1 && wanted.calls === both ? 1 : 2);
});

test.each([
  [{ forbidden: ["earse"] }, {}, "offers no tool earse"],
  [{ calls: both, forbidden: ["read"] }, {}, "both expected and forbidden"],
  [{ lacks: ["x"], ordered: true }, {}, "must come in order"],
  [{ calls: [{ name: "read", arguments: { path: { $pattern: "(" } } }] }, {}, "no regular expression"],
  [{ calls: [{ name: "read", arguments: { path: { $pattern: "a", $any: true } } }] }, {}, "at most"],
  [{ calls: both }, { server: { name: "files" } }, "no tools of its own"],
])("%j with %j is refused", (wanted, more, message) => {
  expect(() => suiteOf(wanted, more)).toThrow(message);
});

describe.each(
  CALL_FORMATS.flatMap((format) => [
    [format, undefined],
    [format, "files"],
  ]),
)("in %j, of the server %s", (format, server) => {
  test("a renamed tool is known to the model only by its new name, and judged under its own", async () => {
    const earlier = {
      role: "assistant",
      calls: [{ name: "erase", server, arguments: { path: "a" }, output: "OK" }],
    };
    const testCase = {
      id: "c",
      messages: [{ role: "user", content: "Go" }, earlier],
      expect: { calls: [{ name: "erase", server }] },
    };
    const suite = readSuite({
      name: "",
      text: JSON.stringify({ name: "S", tools: [{ ...tools[2], server }], cases: [testCase] }),
    });
    const requests = [];
    // The model repeats the earlier call, as the request spells it.
    const model = scriptedModel([]);
    model.stream = (request, options) => {
      requests.push(request);
      const { text: written, calls } = request.messages.findLast(({ role }) => role === "assistant");
      return scriptedModel([written || call(calls[0].name, calls[0].input)]).stream(request, options);
    };
    const variant = { ...format, tools: { [server ? "files/erase" : "erase"]: { name: "delete_file" } } };
    const { score } = await runTrial(
      suite,
      suite.cases[0],
      { variant, model, protocol: protocolFor(format) },
      { signal: new AbortController().signal },
    );
    expect(score).toEqual({ outcome: "passed" });
    expect(JSON.stringify(requests[0])).toContain("delete_file");
    expect(JSON.stringify(requests[0])).not.toContain("erase");
  });
});

test("a wording reaches nested parameters and a list's choices, and reads as a diff", () => {
  const tags = { type: "array", items: { type: "string", enum: ["a"] } };
  const notes = {
    type: "array",
    items: { type: "object", properties: { tags, kind: { enum: ["x"], description: "Old" } } },
  };
  const tool = { name: "add", description: "Adds.", inputSchema: { type: "object", properties: { notes } } };
  const parameters = {
    "notes.tags": { enum: ["a", "b"] },
    "notes.kind": { description: "New", enum: [] },
    gone: { description: "?" },
  };

  expect(reworded(tool, { parameters }).inputSchema.properties.notes.items.properties).toEqual({
    tags: { type: "array", items: { type: "string", enum: ["a", "b"] } },
    kind: { description: "New" },
  });
  expect(
    writeChanges(
      wordingChanges([tool], { add: { name: "add_notes", description: "Adds.", parameters } }),
    ).split("\n"),
  ).toEqual(
    [
      ["@@ add: name @@", "- add", "+ add_notes"],
      ["@@ add: notes.tags.enum @@", '- ["a"]', '+ ["a","b"]'],
      ["@@ add: notes.kind.description @@", "- Old", "+ New"],
      ["@@ add: notes.kind.enum @@", '- ["x"]'],
    ].flat(),
  );
});
