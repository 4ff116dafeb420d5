import { expect, test } from "vitest";
import { importConversation } from "../../src/library/import-conversation.ts";
import {
  assistant,
  blocks,
  caseText,
  EXPECTED_OUTLINE,
  logged,
  outline,
  PYTHON_TRACE,
  stream,
  user,
} from "./sample-captures.ts";

test.each<[string, (line: number) => string]>([
  ["docker compose", () => "proxy-1  | "],
  ["a logger", (line) => `2026-03-01 10:00:00,${100 + line} - INFO - `],
])("what %s puts before each line changes nothing", async (_, prefix) => {
  for (const log of [caseText("proxy-xml.log"), PYTHON_TRACE]) {
    const lines = log.split("\n").map((line, at) => (prefix(at) + line).trimEnd());
    const { messages, omissions } = await importConversation(lines.join("\n"));
    expect([outline(messages), omissions]).toEqual([EXPECTED_OUTLINE, []]);
  }
});

test("an agent that drops old environment details still has one conversation", async () => {
  const [task, details] = ["<task>\nA\n</task>", "<environment_details>\n9:15\n</environment_details>"];
  const log =
    logged([user(blocks(task, details))], stream("a")) +
    logged([user(blocks(task)), assistant("a"), user(blocks("B", details))], stream("b"));
  const { conversations } = await importConversation(log);
  expect(conversations.map(({ messages }) => outline(messages))).toEqual([
    ["user: A", "assistant: a", "user: B", "assistant: b"],
  ]);
});

test("replacement characters in sound UTF-8 do not make it another encoding", async () => {
  const { messages } = await importConversation(Buffer.from(JSON.stringify([user("café \uFFFD\uFFFD")])));
  expect(outline(messages)).toEqual(["user: café \uFFFD\uFFFD"]);
});

test("what is neither text nor bytes is refused as such", () =>
  expect(importConversation({ messages: [] } as never)).rejects.toThrow(/text, or its bytes/));
