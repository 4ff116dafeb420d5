import { expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
import { assistant, blocks, call, logged, outline, stream, user } from "./sample-captures.ts";

const reminder = (text: string) => `<system-reminder>\n${text}\n</system-reminder>`;
const imported = (...messages: object[]) => importText(JSON.stringify(messages))[0];
const result = (id: string, content: string) => ({ role: "tool", tool_call_id: id, content });

test.each<[string, object[], string]>([
  ["a reminder in a block", [user(blocks(reminder("R"), "Q"))], "<context> | Q"],
  [
    "reminders around the words",
    [user(`${reminder("R")}\nQ\n${reminder("S")}`)],
    "<context> | Q | <context>",
  ],
  ["a system message after the words", [user("Q"), { role: "system", content: "S" }], "Q | <context>"],
  [
    "Codex's opening items",
    [
      user(blocks("# AGENTS.md instructions for /a\n\nA", "<environment_context>E</environment_context>")),
      user("Q"),
    ],
    "<context> | Q",
  ],
  [
    "Codex's IDE preamble",
    [user("# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nQ\n")],
    "<context> | Q",
  ],
  [
    "Gemini CLI's set-up and its made-up answer",
    [user("This is the Gemini CLI. We are set."), assistant("Got it. Thanks for the context!"), user("Q")],
    "<context> | Q",
  ],
  ["Cursor's wrapper", [user("<timestamp>T</timestamp>\n<user_query>\nQ\n</user_query>")], "<context> | Q"],
  [
    "Cline's reminder",
    [user('<user_input mode="act">Q</user_input>'), user("[SYSTEM] Go on.")],
    "Q | <context>",
  ],
  [
    "a local command",
    [
      user("<command-name>/mcp</command-name>"),
      user("<local-command-stdout></local-command-stdout>"),
      user("Q"),
    ],
    "<context> | Q",
  ],
])("%s is a note, and no title", (_, messages, expected) => {
  const { messages: read, conversation } = imported(...messages, assistant("a"));
  expect(outline(read)).toEqual([`user: ${expected}`, "assistant: a"]);
  expect(conversation.title).toBe("Q");
});

test("a command that becomes a prompt is what the user typed, and its prompt is a note", () => {
  const markup =
    "<command-message>look</command-message>\n<command-name>/look</command-name>\n<command-args>Ohio</command-args>";
  expect(outline(imported(user(blocks(markup, "Look at Ohio."))).messages)).toEqual([
    "user: /look Ohio | <context>",
  ]);
});

test("tags that the user quotes stay their words", () => {
  const text = `Why is this here?\n${reminder("R")}\nAnd <user_query>x</user_query>?`;
  expect(outline(imported(user(text)).messages)).toEqual([`user: ${text}`]);
});

test("a reminder in a result follows the reply's last result", () => {
  const { messages } = imported(
    user("Q"),
    assistant(null, { tool_calls: [call("1", "f", "{}"), call("2", "f", "{}")] }),
    result("1", `one\n\n${reminder("R")}`),
    result("2", reminder("Empty")),
  );
  expect(outline(messages).slice(2)).toEqual(["tool: one", `tool: ${reminder("Empty")}`, "user: <context>"]);
});

test("notes that change between requests do not split a conversation", () => {
  const log =
    logged([user(blocks(reminder("9:15"), "A"))], stream("a")) +
    logged([user("A"), { role: "system", content: "9:16" }, assistant("a"), user("B")], stream("b"));
  expect(importText(log).map(({ messages }) => outline(messages))).toEqual([
    ["user: <context> | A", "assistant: a", "user: B", "assistant: b"],
  ]);
});

test("text between two tagged results is kept", () => {
  const tagged = (text: string) => `<tool_response>\n${text}\n</tool_response>`;
  const { messages } = imported(
    user("Q"),
    assistant(null, { tool_calls: [call("1", "f", "{}"), call("2", "f", "{}")] }),
    user(`${tagged("one")}\nBetween\n${tagged("two")}\nAfter`),
  );
  expect(outline(messages).slice(2)).toEqual(["tool: one", "tool: two", "user: Between\n\nAfter"]);
});
