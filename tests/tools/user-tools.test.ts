import { describe, expect, test } from "vitest";
import { readDraft } from "../../src/tools/user/read-draft.ts";
import { readToolList } from "../../src/tools/user/read-tool-list.ts";

const schema = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const named = { name: "find", description: "查找" };
const openAi = { type: "function", function: { ...named, parameters: schema } };

describe("a pasted list", () => {
  test.each([
    ["an OpenAI array", JSON.stringify([openAi])],
    ["one tool", JSON.stringify(openAi)],
    ["a request body", JSON.stringify({ model: "m", messages: [], tools: [openAi] })],
    ["the Responses API's form", JSON.stringify([{ type: "function", ...named, parameters: schema }])],
    ["Anthropic's form", JSON.stringify([{ ...named, input_schema: schema }])],
    [
      "an MCP reply",
      JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools: [{ ...named, inputSchema: schema }] } }),
    ],
    ["Python source", `tools = ${JSON.stringify([openAi]).replaceAll('"', "'")}`],
    ["JavaScript source", `const tools = [ // all\n${JSON.stringify(openAi)},\n];`],
    ["a fenced block", `\uFEFF\`\`\`json\r\n${JSON.stringify([openAi])}\r\n\`\`\``],
    ["a tool a line", `${JSON.stringify(openAi)}\n${JSON.stringify({ type: "web_search" })}`],
  ])("%s gives canned tools", (_, text) => {
    expect(readToolList(text).tools).toEqual([
      { ...named, inputSchema: schema, body: { kind: "canned", result: "OK" } },
    ]);
  });

  test("leaves out what is unusable, with the reason, and keeps the rest", () => {
    const list = readToolList(
      JSON.stringify([openAi, openAi, { name: "a b" }, { name: "c", parameters: { type: "array" } }, 7]),
    );
    expect(list.tools).toHaveLength(1);
    expect(list.skipped.map(({ label, reason }) => `${label}: ${reason}`)).toEqual([
      expect.stringMatching(/^find: .*twice/),
      expect.stringMatching(/^a b: .*no spaces/),
      expect.stringMatching(/^c: .*describe an object/),
      expect.stringMatching(/^#5: .*not a function/),
    ]);
  });

  test.each([
    ["cut off", JSON.stringify([openAi, openAi]).slice(0, -30), "its end is missing"],
    ["without tools", '{"model": "m"}', "no tool definition"],
    ["too long", " ".repeat(1_000_001), "longer than"],
    ["nested without end", "[".repeat(200_000), "not JSON"],
  ])("refuses one that is %s", (_, text, message) => expect(() => readToolList(text)).toThrow(message));
});

describe("a draft", () => {
  const read = (schemaText: string, name = "find") =>
    readDraft({ name, description: "", schemaText, body: { kind: "canned", result: "" } }, ["taken"]);

  test("may have comments, trailing commas or no schema at all", () => {
    expect(read('{ // mine\n"properties": {},}').tool?.inputSchema).toEqual({
      type: "object",
      properties: {},
    });
    expect(read(" ", " find ").tool).toMatchObject({ name: "find", inputSchema: { type: "object" } });
  });

  test.each([
    ['{\n  "type": object\n}', "line 2, column 11"],
    ['{"properties": {"a": {"type": "str"}}}', "properties.a.type must be object, array"],
    ['{"properties": {"a": "string"}}', "properties.a must be an object"],
    ['{"properties": {"a": {"items": {"pattern": "("}}}}', "properties.a.items.pattern must be a regular"],
    ['{"properties": {"a": {"$ref": "#/$defs/gone"}}}', "must point to a place"],
    ['{"required": "a"}', "required must be a list"],
    ["[".repeat(200_000), "nested more than"],
  ])("names the place of schema problem %#", (text, problem) => {
    expect(read(text)).toEqual({ problems: { schema: expect.stringContaining(problem) } });
  });

  test.each(["", "two words", "taken"])("refuses the name %j", (name) => {
    expect(read("", name)).toEqual({ problems: { name: expect.any(String) } });
  });
});
