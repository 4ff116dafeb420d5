import { describe, expect, test } from "vitest";
import { truncatedPrompt } from "../../src/analysis/findings/rules/truncated-prompt.ts";
import { turnAt } from "../../src/analysis/turn-record.ts";
import type { ConversationData } from "../../src/formats/conversation.ts";
import { importText } from "../../src/formats/import-text.ts";
import { openBranch } from "../../src/formats/open-branch.ts";
import { blocks, caseText, jsonLines, outline } from "./sample-captures.ts";

const imported = (...lines: object[]) => importText(jsonLines(...lines))[0];
const shown = (data: ConversationData) => outline(openBranch(data));
const turns = (data: ConversationData) => openBranch(data).flatMap(({ turn }) => turn ?? []);

test.each([
  ["claude-code-session.jsonl", "claude-sonnet-4", [904, 904], [40, 12]],
  ["codex-rollout.jsonl", "gpt-5", [900, 960], [40, 12]],
  ["pi-session.jsonl", "claude-sonnet-4-5", [900, 900], [40, 40]],
  ["opencode-export.json", "m", [900, 900], [40, 40]],
  ["gemini-cli-session.json", "gemini-3-flash-preview", [900, 960], [40, 12]],
  ["gemini-cli-session.jsonl", "gemini-3-flash-preview", [900, 960], [40, 12]],
  ["otel-tempo-gen-ai.json", "gpt-4.1-mini", [900, 960], [40, 12]],
  ["otel-openinference.json", "gpt-4o-mini", [900, 960], [40, 12]],
  ["langfuse-trace.json", "gpt-4.1", [900, 900], [40, 40]],
])("%s keeps its model, tokens and times, and claims no exchange", (name, id, inputs, outputs) => {
  const [data] = importText(caseText(name));
  expect(turns(data)).toMatchObject(
    inputs.map((inputTokens, at) => ({ model: { id }, usage: { inputTokens, outputTokens: outputs[at] } })),
  );
  expect(
    new Set(data.messages.map(({ createdAt }) => new Date(createdAt).toISOString().slice(0, 16))),
  ).toEqual(new Set(["2026-03-02T09:15"]));
  expect(data.wire.exchanges).toEqual([]);
});

describe("Claude Code", () => {
  const line = (type: string, uuid: string, parentUuid: string | null, content: unknown, message = {}) => ({
    type,
    uuid,
    parentUuid,
    message: { content, ...message },
  });
  const use = (id: string) => [{ type: "tool_use", id, name: "f", input: {} }];
  const result = (id: string) => [{ type: "tool_result", tool_use_id: id, content: `of ${id}` }];
  const question = line("user", "q", null, "Q");

  test("has its title, its MCP tool's own name and its sub-agent apart", () => {
    const [main, helper] = importText(caseText("claude-code-session.jsonl"));
    expect(main.conversation.title).toBe("Ohio alerts");
    expect(main.messages[1]?.content[1]).toMatchObject({ toolName: "get_alerts", server: "weather" });
    expect(helper?.conversation.origin?.role).toBe("sub-agent");
    expect(shown(helper!)).toEqual(["user: A subagent's own task.", "assistant: A subagent's own answer."]);
  });

  test("makes no branch of parallel calls, whose results hang from different lines", () => {
    const data = imported(
      question,
      line("assistant", "a1", "q", use("1"), { id: "m" }),
      line("assistant", "a2", "a1", use("2"), { id: "m" }),
      line("user", "r2", "a2", result("2")),
      { type: "attachment", uuid: "n", parentUuid: "r2", rendered: [{ content: "Note" }] },
      line("user", "r1", "a1", result("1")),
      line("user", "again", "r1", result("1")),
      line("assistant", "b", "r2", "Done", { id: "n" }),
    );
    expect(outline(data.messages)).toEqual([
      "user: Q",
      "assistant: f({}) | f({})",
      "tool: of 2",
      "tool: of 1",
      "user: <context>",
      "assistant: Done",
    ]);
    expect(openBranch(data)).toHaveLength(6);
  });

  test("keeps a rewound prompt as a branch, and goes on through a compaction", () => {
    const data = imported(
      question,
      line("assistant", "a", "q", "a"),
      line("user", "old", "a", "Old"),
      line("user", "new", "a", "New"),
      { type: "system", uuid: "c", parentUuid: null, logicalParentUuid: "new", content: "Compacted" },
      { ...line("user", "s", "c", "Summary"), isCompactSummary: true },
      line("assistant", "b", "s", "b"),
    );
    expect(shown(data)).toEqual(["user: Q", "assistant: a", "user: New | <context>", "assistant: b"]);
    expect(outline(data.messages)).toContain("user: Old");
  });

  test("stays on its branch after a retry that was written late, and after a sub-agent that hangs from it", () => {
    const data = imported(
      question,
      line("assistant", "a", "q", "a"),
      { type: "system", subtype: "api_error", uuid: "e", parentUuid: "q" },
      line("user", "b", "e", "B"),
      { ...line("user", "s", "a", "Task"), isSidechain: true },
    );
    expect(shown(data)).toEqual(["user: Q", "assistant: a", "user: B"]);
    expect(data.conversation.origin?.omissions.join()).toMatch(/Failed attempts.*: 1/);
  });

  test("has the failure that only the last line of a stream tells of", () => {
    const ending = { type: "result", subtype: "error_max_turns", errors: ["Too many turns"] };
    const data = imported(
      line("assistant", "a", null, use("1")),
      line("user", "r", "a", result("1")),
      ending,
    );
    expect(turns(data).map(({ failure }) => failure?.detail)).toEqual([undefined, "Too many turns"]);
  });

  test("tells an error and an interruption from the model's words", () => {
    const data = imported(
      question,
      { ...line("assistant", "e", "q", "API Error: 529", { model: "<synthetic>" }), isApiErrorMessage: true },
      line("user", "r", "e", "Retry"),
      line("assistant", "a", "r", "Half"),
      line("user", "i", "a", "[Request interrupted by user]"),
    );
    expect(turns(data)).toMatchObject([
      { failure: { detail: "API Error: 529" } },
      { finishReason: "aborted" },
    ]);
    expect(shown(data).at(-1)).toBe("user: <context>");
  });

  test("has the prompt and tools that newer versions write, and lists a line that is not understood", () => {
    const { settings, origin } = imported(
      question,
      {
        type: "api-request-shape",
        shapeHash: "h",
        shape: { system: blocks("S"), tools: [{ name: "mcp__a__f" }] },
      },
      { type: "api-request", shapeHash: "h" },
      { type: "telepathy", content: "Psst" },
      line("assistant", "a", "q", "a"),
    ).conversation;
    expect(settings).toMatchObject({ systemPrompt: "S", userTools: [{ name: "f", server: "a" }] });
    expect(origin?.omissions).toEqual(["Records left out because they were not understood (telepathy): 1."]);
  });
});

describe("Codex", () => {
  const item = (payload: object) => ({ type: "response_item", payload });
  const said = (role: string, content: string) => item({ type: "message", role, content });
  const event = (type: string, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
  const count = (tokens: number) =>
    event("token_count", {
      info: { total_token_usage: { tokens }, last_token_usage: { input_tokens: tokens } },
    });

  test("has counts that follow their replies and are repeated, and commands that fail", () => {
    const data = imported(
      said("user", "Q"),
      item({ type: "local_shell_call", call_id: "1", action: { command: ["ls"] } }),
      item({ type: "function_call_output", call_id: "1", output: "Exit code: 2\nNo" }),
      count(10),
      count(10),
      said("assistant", "a"),
      count(20),
    );
    expect(shown(data).slice(1, 3)).toEqual([
      'assistant: local_shell({"command":["ls"]})',
      "tool: error Exit code: 2\nNo",
    ]);
    expect(turns(data).map(({ usage }) => usage?.inputTokens)).toEqual([10, 20]);
  });

  test("keeps a turn that was rolled back as a branch, and a failure", () => {
    const data = imported(
      said("user", "A"),
      said("assistant", "a"),
      said("user", "B"),
      said("assistant", "b"),
      event("thread_rolled_back", { num_turns: 1 }),
      said("user", "C"),
      event("error", { message: "Overloaded" }),
    );
    expect(shown(data)).toEqual(["user: A", "assistant: a", "user: C", "assistant: "]);
    expect(data.messages).toHaveLength(6);
    expect(turns(data)[1]?.failure?.detail).toBe("Overloaded");
  });
});

test("pi has branches, a prompt in sections, cached tokens and aborted replies", () => {
  const entry = (id: string, parentId: string | null, message: object) => ({
    type: "message",
    id,
    parentId,
    message,
  });
  const data = imported(
    entry("s", null, { role: "system", content: "", sections: { a: "S" }, toolsAdded: [{ name: "f" }] }),
    entry("q", "s", { role: "user", content: "Q" }),
    entry("a", "q", { role: "assistant", content: blocks("a") }),
    { type: "session_info", id: "n", parentId: "q", name: "Named" },
    entry("b", "n", {
      role: "assistant",
      content: [],
      stopReason: "aborted",
      usage: { input: 5, cacheRead: 20 },
    }),
    entry("x", "b", { role: "bashExecution", command: "ls", output: "a.txt" }),
  );
  expect(shown(data)).toEqual(["user: Q", "assistant: ", "user: <context>"]);
  expect(data.messages).toHaveLength(4);
  expect(turns(data)).toMatchObject([
    { finishReason: "aborted", usage: { inputTokens: 25, cacheReadTokens: 20 } },
  ]);
  expect(data.conversation).toMatchObject({
    title: "Named",
    settings: { systemPrompt: "S", userTools: [{ name: "f" }] },
  });
});

test("opencode has added text, several steps in a message, failed tools and failed requests", () => {
  const step = { type: "step-start" };
  const failed = { type: "tool", tool: "f", callID: "1", state: { status: "error", input: {}, error: "No" } };
  const data = imported({
    info: { title: "New session - 2026" },
    messages: [
      { info: { role: "user" }, parts: [...blocks("Q"), { type: "text", text: "File", synthetic: true }] },
      {
        info: { role: "assistant", error: { data: { message: "Down" } } },
        parts: [step, failed, step, ...blocks("a")],
      },
    ],
  });
  expect(shown(data)).toEqual(["user: Q | <context>", "assistant: f({})", "tool: error No", "assistant: a"]);
  expect(turns(data).map(({ failure }) => failure?.detail)).toEqual([undefined, "Down"]);
  expect(data.conversation.title).toBe("Q");
});

test("Gemini CLI has what was typed, each result once, and a branch where it was rewound", () => {
  const result = [{ functionResponse: { id: "c", response: { error: "No" } } }];
  const data = imported(
    { id: "1", type: "user", content: [{ text: "Expanded" }], displayContent: [{ text: "/go" }] },
    { id: "2", type: "gemini", content: "", toolCalls: [{ id: "c", name: "f", args: {}, result }] },
    { id: "3", type: "user", content: result },
    { id: "4", type: "gemini", content: "Old" },
    { $rewindTo: "4" },
    { id: "5", type: "gemini", content: "New" },
  );
  expect(shown(data)).toEqual([
    "user: /go | <context>",
    "assistant: f({})",
    "tool: error No",
    "assistant: New",
  ]);
  expect(data.messages).toHaveLength(5);
});

test("a Cursor transcript says that it lacks its results", () => {
  const lines = caseText("cursor-transcript.jsonl").replace(/^.*tool_result.*\n/m, "");
  expect(importText(lines)[0].conversation.origin?.omissions).toEqual([
    "Calls whose result is not in the file: 1.",
  ]);
});

test("a session whose agent sent less than it holds does not blame the server", () => {
  const entry = (message: object) => ({ type: "message", message });
  const { messages } = imported(
    entry({ role: "user", content: "A long question. ".repeat(2000) }),
    { type: "compaction", summary: "A question." },
    entry({ role: "assistant", content: "a", usage: { input: 10 } }),
  );
  expect(truncatedPrompt(turnAt(messages, 1))).toEqual([]);
});

test("pi's stream of events has each message once, and lists an attachment", () => {
  const messages = [
    { role: "user", content: "Q", attachments: [{ type: "document" }] },
    { role: "assistant", content: [{ type: "toolCall", id: "1", name: "f", arguments: {} }] },
    { role: "toolResult", toolCallId: "1", content: blocks("R") },
  ];
  const data = imported(
    ...messages.flatMap((message) => ["message_start", "message_end"].map((type) => ({ type, message }))),
    { type: "agent_end", messages },
  );
  expect(shown(data)).toEqual(["user: Q", "assistant: f({})", "tool: R"]);
  expect(data.conversation.origin?.omissions).toEqual([expect.stringContaining("(attachments): 1")]);
});

test("the oldest Codex sessions list the instructions in their header", () => {
  const data = imported({ id: "1", instructions: "S" }, { type: "message", role: "user", content: "Q" });
  expect(data.conversation.origin?.omissions).toEqual([expect.stringContaining("(instructions): 1")]);
});
