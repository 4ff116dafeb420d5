import { describe, expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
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

describe("bytes that are not UTF-8", () => {
  const saved = (text: string) => Buffer.from(JSON.stringify([user(text)]), "latin1");

  test("are refused by the reader, and read in the encoding that is named", async () => {
    expect(() => importText(saved("café"))).toThrow("not valid UTF-8");
    const { title } = await importConversation(saved("\xcc\xe8\xf0"), { encoding: "windows-1251" });
    expect(title).toBe("Мир");
    await expect(importConversation(saved("café"), { encoding: "utf-8" })).rejects.toThrow("not valid UTF-8");
    await expect(importConversation(saved("a"), { encoding: "ansi" })).rejects.toThrow("no encoding called");
  });

  test("are read by their byte-order mark, whatever is named", async () => {
    const bytes = Buffer.from(`\uFEFF${JSON.stringify([user("上海")])}`, "utf16le");
    expect((await importConversation(bytes, { encoding: "gbk" })).title).toBe("上海");
  });

  test.each([
    ["informação", "informação"],
    ["café", "café"],
    ["a\xba\xcdb", "a和b"],
    [`${Buffer.from("上海天气").toString("latin1")}\xe4`, "上海天气\uFFFD"],
  ])("are still guessed at by the library when none is named: %#", async (bytes, text) => {
    expect((await importConversation(saved(bytes))).title).toBe(text);
  });
});

test.each([
  ["proxy-xml.log", /模型请求：/g],
  ["proxy-banner.log", /\] REQUEST/g],
])("%s, cut anywhere in its last request, is one conversation that says so", (name, marker) => {
  const text = caseText(name);
  const last = [...text.matchAll(marker)].at(-1)!;
  const start = last.index + last[0].length;
  const end = start + text.slice(start).search(/模型返回|\] RESPONSE/);
  for (let cut = start; cut < end; cut += 3) {
    const [{ conversation }, ...others] = importText(text.slice(0, cut));
    expect([cut, others.length, conversation.origin!.omissions.length > 0]).toEqual([cut, 0, true]);
  }
});

test("another conversation's request that is cut after its messages is kept", async () => {
  const log =
    logged([user("A")], stream("a")) + logged([user("B")], "", { temperature: 1, user: "somebody" });
  const { conversations } = await importConversation(log.slice(0, log.lastIndexOf("body")));
  expect(conversations.map(({ title }) => title)).toEqual(["A", "B"]);
});

test("OpenRouter's reasoning details are read, or else listed", async () => {
  const read = (...details: object[]) =>
    importConversation(JSON.stringify([user("A"), assistant("a", { reasoning_details: details })]));
  const readable = await read(
    { type: "reasoning.summary", summary: "One. " },
    { type: "reasoning.text", text: "Two." },
  );
  expect(readable.messages[1]?.content[0]).toMatchObject({ type: "reasoning", text: "One. Two." });
  expect(readable.omissions).toEqual([]);
  const encrypted = await read({ type: "reasoning.encrypted", data: "AAAA" });
  expect(encrypted.omissions).toEqual([expect.stringContaining("reasoning_details")]);
});

describe("no-break spaces", () => {
  const copied = (text: string) => text.replaceAll(" ", "\u00a0");

  test("in Cline's heading leave a result a result", async () => {
    const { messages } = await importConversation(
      JSON.stringify([
        user("<task>\nA\n</task>"),
        assistant("<read_file>\n<path>a.txt</path>\n</read_file>"),
        user(copied("[read_file for 'a.txt'] Result:\nb c")),
      ]),
    );
    expect(messages[2]).toMatchObject({ role: "tool", content: [{ output: copied("b c") }] });
  });

  test("in Codex's preamble leave it a note", async () => {
    const preamble = copied(
      "# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:",
    );
    expect((await importConversation(JSON.stringify([user(`${preamble}\nFix it`)]))).title).toBe("Fix it");
  });
});
