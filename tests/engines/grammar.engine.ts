import { afterAll, beforeAll, expect, test } from "vitest";
import type { CallGrammar } from "../../src/agent/model.ts";
import type { ChatRequest } from "../../src/apis/chat-completions/chat-request.ts";
import { constraintOf } from "../../src/models/local/call-constraint.ts";
import { callFormatOf } from "../../src/models/local/call-formats.ts";
import { toGbnf } from "../../src/models/local/gguf/gbnf.ts";
import { scriptedGguf } from "../support/local/scripted-gguf.ts";
import { TOKENS } from "../support/local/vocabulary.ts";
import { startLlamaServer } from "./llama-server.ts";

const properties = {
  note: { type: "string" },
  days: { type: "integer" },
  unit: { enum: ["°C", "°F"] },
  tags: { type: "array", items: { type: "string" } },
};
const request: ChatRequest = {
  messages: [],
  tools: [
    {
      type: "function",
      function: {
        name: "plan",
        description: "",
        parameters: { type: "object", properties, required: ["days"] },
      },
    },
  ],
};
const parameters = Object.entries(properties).map(([name, schema]) => ({
  name,
  schema,
  required: name === "days",
}));
const tags: CallGrammar = {
  triggers: ["<plan>"],
  calls: [{ begin: "<plan>\n", body: { kind: "tags", parameters }, end: "</plan>" }],
};

function gbnf(
  asked: ChatRequest,
  { model = "Qwen", grammar = undefined as CallGrammar | undefined, thinks = false } = {},
) {
  const constraint = constraintOf(asked, callFormatOf(model), grammar);
  if (!constraint) throw new Error("There is no constraint");
  return toGbnf(constraint, thinks);
}

const GRAMMARS = {
  hermes: gbnf(request),
  required: gbnf({ ...request, tool_choice: "required" }),
  thinking: gbnf(request, { thinks: true }),
  llama: gbnf(request, { model: "Llama-3" }),
  xml: gbnf(request, { grammar: tags }),
};
const call = (input: string, name = "plan") =>
  `<tool_call>\n{"name": "${name}", "arguments": ${input}}\n</tool_call>`;
const GOOD = call('{"days": 1}');

const CASES: [grammar: keyof typeof GRAMMARS, verdict: "admits" | "refuses", reply: string][] = [
  ["hermes", "admits", "Prose with <tool>, << and 上海 🕛"],
  [
    "hermes",
    "admits",
    `Two calls:\n${GOOD}\n${call('{"note": "a \\"b\\"", "days": -2, "unit": "°F", "tags": ["x", "y"]}')}`,
  ],
  ["hermes", "refuses", call('{"days": 1}', "launch")],
  ["hermes", "refuses", `<${call('{"days": "1"}')}`],
  ["hermes", "refuses", call('{"note": "no days"}')],
  ["hermes", "refuses", call('{"days": 1, "unit": "K"}')],
  ["required", "admits", GOOD],
  ["required", "refuses", `First some prose. ${GOOD}`],
  ["thinking", "admits", `<think>${call("?", "launch")}</think>\n\n${GOOD}`],
  ["thinking", "refuses", `<think></think>${call("?")}`],
  ["llama", "admits", '{"name": "Ada"} and {"name": "plan", "parameters": {"days": 1}}'],
  ["llama", "refuses", '{"name": "plan", "parameters": {}}'],
  ["xml", "admits", "Look:\n<plan>\n<note>a < b</note>\n<days>3</days>\n<unit>°C</unit>\n</plan>"],
  ["xml", "refuses", "<plan>\n<days>three</days>"],
  ["xml", "refuses", "<plan>\n<note>x</note>\n</plan>"],
  ["xml", "refuses", "<plan>\n<days>3</days>\n</plan> and more"],
];

// Each reply is one token of the model, which is then urged to write it. Only the grammar can prevent that.
const replies = [...new Set(CASES.map(([, , reply]) => reply))];
let server: Awaited<ReturnType<typeof startLlamaServer>>;

beforeAll(async () => {
  server = await startLlamaServer(scriptedGguf({ extraTokens: replies }), 256);
});
afterAll(() => server?.close());

test.each(CASES)("in llama.cpp, the %s grammar %s %j", async (grammar, verdict, reply) => {
  const token = TOKENS.length + replies.indexOf(reply);
  const body = {
    prompt: "Go",
    grammar: GRAMMARS[grammar],
    n_predict: 1,
    temperature: 0,
    logit_bias: [[token, 1000]],
    return_tokens: true,
  };
  const response = await fetch(`${server.origin}/completion`, { method: "POST", body: JSON.stringify(body) });
  const { tokens } = await response.json();
  expect(tokens).toHaveLength(1);
  expect(tokens[0] === token ? "admits" : "refuses").toBe(verdict);
});
