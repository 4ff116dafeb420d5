import type { JsonObject } from "../../src/agent/json.ts";
import { type ApiName, APIS } from "../../src/apis/index.ts";
import { type ScriptedCompletion, STREAM_WRITERS } from "./scripted-streams.ts";

/** Two of them are names that we would never send, and one is also a built-in tool's. */
export const TOOL_NAMES = [
  "shell",
  "fs.read",
  "srv0mcp0lookup",
  "get_weather",
  "grep",
  "plan",
  "ask",
  "finish",
];

const SCHEMA = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: { input: { $ref: "#/$defs/text" } },
  required: ["input"],
  additionalProperties: false,
  $defs: { text: { type: "string" } },
};
const MARK = { cache_control: { type: "ephemeral" } };
const described = (name: string) => ({ name, description: `Runs ${name}.`, strict: true });

export const CALL = { toolCalls: [{ id: "call_1", name: "fs.read", input: { input: "a.txt" } }] };

/** Another agent's first request, or with `answered` the one that brings the result of `CALL`. */
export const FOREIGN_REQUESTS: Record<ApiName, (answered: boolean) => JsonObject> = {
  "chat-completions": (answered) => ({
    model: "their-model",
    messages: [
      { role: "developer", content: "Be brief." },
      { role: "system", content: "Mind the rules." },
      { role: "user", name: "ada", content: [{ type: "text", text: "Read a.txt" }] },
      ...(answered
        ? [
            {
              role: "assistant",
              tool_calls: [
                {
                  id: "call_1",
                  type: "function",
                  function: { name: "fs.read", arguments: '{"input": "a.txt"}' },
                },
              ],
            },
            { role: "tool", tool_call_id: "call_1", content: "Hello." },
          ]
        : []),
    ],
    tools: TOOL_NAMES.map((name) => ({
      type: "function",
      function: { ...described(name), parameters: SCHEMA },
    })),
    tool_choice: "auto",
    parallel_tool_calls: false,
    reasoning_effort: "high",
    max_completion_tokens: 900,
    vendor_flag: { depth: 2 },
    stream: true,
  }),
  responses: (answered) => ({
    model: "their-model",
    instructions: "Be brief.",
    input: [
      { type: "message", role: "developer", content: [{ type: "input_text", text: "Mind the rules." }] },
      { type: "message", role: "user", content: [{ type: "input_text", text: "Read a.txt" }] },
      ...(answered
        ? [
            { type: "function_call", call_id: "call_1", name: "fs.read", arguments: '{"input": "a.txt"}' },
            { type: "function_call_output", call_id: "call_1", output: "Hello." },
          ]
        : []),
    ],
    tools: TOOL_NAMES.map((name) => {
      const tool = { type: "function", ...described(name), parameters: SCHEMA };
      if (name === "shell")
        return { type: "custom", name, description: "Runs shell.", format: { type: "text" } };
      return name === "grep"
        ? { type: "namespace", name: "search", description: "Finds.", tools: [tool] }
        : tool;
    }),
    tool_choice: "auto",
    parallel_tool_calls: false,
    reasoning: { effort: "high", summary: "detailed" },
    max_output_tokens: 900,
    vendor_flag: { depth: 2 },
    stream: true,
  }),
  messages: (answered) => ({
    model: "their-model",
    system: [
      { type: "text", text: "Be brief." },
      { type: "text", text: "Mind the rules.", ...MARK },
    ],
    messages: [
      { role: "user", content: [{ type: "text", text: "Read a.txt", ...MARK }] },
      ...(answered
        ? [
            {
              role: "assistant",
              content: [{ type: "tool_use", id: "call_1", name: "fs.read", input: { input: "a.txt" } }],
            },
            { role: "user", content: [{ type: "tool_result", tool_use_id: "call_1", content: "Hello." }] },
          ]
        : []),
    ],
    tools: TOOL_NAMES.map((name) => ({ ...described(name), input_schema: SCHEMA })),
    tool_choice: { type: "auto", disable_parallel_tool_use: true },
    thinking: { type: "adaptive" },
    output_config: { effort: "high" },
    max_tokens: 900,
    vendor_flag: { depth: 2 },
    stream: true,
  }),
};

/** As Python writes it, with a number that would not survive parsing. */
export function spelt(body: JsonObject): string {
  return `${JSON.stringify(body, null, 1).slice(0, -2)},\n "trace": 12345678901234567890.0\n}`;
}

/** A browser's log of these requests and their replies. */
export function harOf(
  api: ApiName,
  baseUrl: string,
  exchanges: [body: string, reply: ScriptedCompletion][],
): string {
  const { path } = APIS[api];
  const write = STREAM_WRITERS[`/v1${path}` as keyof typeof STREAM_WRITERS];
  const headers = [
    { name: "Authorization", value: "Bearer sk-their-own-secret-key" },
    { name: "anthropic-version", value: "2026-10-21" },
    { name: "anthropic-beta", value: "one-2026-01-01,two-2026-02-02" },
  ];
  const entries = exchanges.map(([text, reply], at) => ({
    startedDateTime: new Date(at * 1000).toISOString(),
    request: { method: "POST", url: baseUrl + path, headers, postData: { text } },
    response: {
      status: 200,
      content: {
        text: [write(reply, at)]
          .flat()
          .filter((it) => typeof it === "string")
          .join(""),
      },
    },
  }));
  return JSON.stringify({ log: { entries } });
}
