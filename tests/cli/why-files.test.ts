import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { whyCommand } from "../../src/cli/experiments/why-command.ts";
import { assistant, cases, logged, stream, user } from "../formats/sample-captures.ts";
import { cleanUp } from "../support/cleanup.ts";
import { runOnFile } from "../support/experiment-command.ts";
import { calling } from "../support/planted-miss.ts";
import { xmlCall } from "../support/scripted-model.ts";
import { STRICT_PROVIDERS } from "../support/strict-provider.ts";

const CAUSE = "Never look outside.";

afterEach(cleanUp);

const why = (content, responder, ...args) =>
  runOnFile(whyCommand, content, responder, "--expect", "get_alerts", "--json", ...args);

/** Calls the tool unless the request holds the cause. */
const missesWith =
  (cause) =>
  ({ body, text }) => {
    if (text.includes(cause)) return "Sorry.";
    const names = body.tools?.map((tool) => (tool.function ?? tool).name);
    return names
      ? calling(names.find((name) => name.includes("get_alerts")))
      : xmlCall("get_alerts", { state: "OH" });
  };

test.each(cases)("a cause is found in $name", async ({ text }) => {
  const { status, stdout, requests } = await why(text, missesWith("Flood watch"));
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    causes: [{ kind: "message", text: expect.stringContaining("Flood watch until 6 pm.") }],
    requests: requests.length,
  });
});

test("a released snapshot is read, and a recording without tools is refused before any request", async () => {
  const fixture = (name) => readFileSync(join(import.meta.dirname, "../formats/fixtures", name), "utf8");
  const snapshot = await why(fixture("snapshot-v1.json"), missesWith(CAUSE));
  expect(JSON.parse(snapshot.stdout)).toEqual({ causes: [], requests: snapshot.requests.length });
  expect(snapshot.stderr).toContain("The miss did not happen again");
  const recording = await why(fixture("recording-v1.jsonl"), missesWith(CAUSE));
  expect(recording).toMatchObject({ status: 2, stdout: "", requests: [] });
  expect(recording.stderr).toContain("get_alerts");
});

describe("another agent's XML prompt", () => {
  const described = (name) =>
    `## ${name}\nDescription: Does ${name}.\nParameters:\n- state: (required) Where.\nUsage:\n<${name}>\n<state>…</state>\n</${name}>\n\n`;
  const tools = ["read_file", "get_alerts", "list_files"].map(described).join("");
  const prompt = `Be kind.\n\n====\n\nTOOL USE\n\nWrite a call in tags.\n\n# Tools\n\n${tools}====\n\nRULES\n\n- ${CAUSE}\n- Keep it short.`;
  const messages = [{ role: "system", content: prompt }, user("<task>\nAny alerts?\n</task>")];

  test.each([
    ["tool", "list_files", "Does list_files."],
    ["system", `- ${CAUSE}`, CAUSE],
  ])("is repeated as it was, and gives up a cause of the kind %s", async (kind, text, cause) => {
    const { stdout, requests } = await why(logged(messages, stream("Sorry.")), missesWith(cause));
    expect(JSON.parse(stdout).causes).toEqual([{ kind, text }]);
    expect(requests[0].body.messages).toEqual(messages);
  });
});

const [described, schema] = [
  { name: "get_alerts", description: "Alerts." },
  { type: "object", properties: {} },
];
const said = (text) => [{ type: "text", text }];
const WITH_REASONING = {
  messages: {
    system: `Be kind. ${CAUSE} Be brief.`,
    max_tokens: 4000,
    thinking: { type: "enabled", budget_tokens: 2000 },
    tools: [{ ...described, input_schema: schema }],
    messages: [
      user(said("Any alerts?")),
      assistant([
        { type: "thinking", thinking: "Hm.", signature: "bound" },
        { type: "redacted_thinking", data: "bound" },
        { type: "tool_use", id: "call_1", name: "get_alerts", input: {} },
      ]),
      user([{ type: "tool_result", tool_use_id: "call_1", content: "Try again." }]),
    ],
  },
  responses: {
    instructions: `Be kind. ${CAUSE} Be brief.`,
    tools: [{ type: "function", ...described, parameters: schema }],
    input: [
      user("Any alerts?"),
      { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "bound" },
      { type: "function_call", id: "fc_1", call_id: "call_1", name: "get_alerts", arguments: "{}" },
      { type: "function_call_output", call_id: "call_1", output: "Try again." },
    ],
  },
};

test.each(Object.entries(WITH_REASONING))(
  "in %s, bound reasoning is left out and the rest is kept",
  async (api, body) => {
    const recorded = { model: "theirs", vendor_flag: 2, ...body };
    const { stdout, requests } = await why(recorded, missesWith(CAUSE), "--api", api);
    expect(requests.flatMap(({ path, body }) => STRICT_PROVIDERS[path](body) ?? [])).toEqual([]);
    expect(JSON.parse(stdout).causes).toEqual([{ kind: "system", text: CAUSE }]);
    expect(requests.filter(({ text }) => text.includes("bound"))).toEqual([]);
    expect(requests[0].body).toMatchObject({ vendor_flag: 2, tools: body.tools });
    // Anthropic refuses a thinking budget in a series of calls that began without thinking.
    expect(requests[0].body.thinking).toBeUndefined();
  },
);
