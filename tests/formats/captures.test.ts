import { describe, expect, test } from "vitest";
import { importText } from "../../src/formats/import-text.ts";
import { openBranch } from "../../src/formats/open-branch.ts";
import { writeSnapshot } from "../../src/formats/snapshot/write-snapshot.ts";
import { importConversation } from "../../src/library/import-conversation.ts";
import { joinPieces } from "../../src/wire/pieces.ts";
import { encodeAsChat } from "../protocols/fixtures.ts";
import { refusalOf } from "../support/strict-provider.ts";
import {
  assistant,
  call,
  caseText,
  event,
  EXPECTED_OUTLINE,
  jsonLines,
  logged,
  outline,
  samples,
  stream,
  user,
} from "./sample-captures.ts";

const outlines = (text: string) => importText(text).map((data) => outline(openBranch(data)));
const omissions = (text: string) => importText(text)[0].conversation.origin?.omissions.join("\n");

/** Node has no GBK encoder, so its decoder is asked for every pair of bytes. */
function toGbk(text: string): Uint8Array {
  const decoder = new TextDecoder("gbk");
  const pairs = new Map<string, number[]>();
  for (let lead = 0xa1; lead <= 0xf7; lead++)
    for (let trail = 0xa1; trail <= 0xfe; trail++)
      pairs.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
  return Uint8Array.from(
    Array.from(text).flatMap((it) => pairs.get(it) ?? [Math.min(it.charCodeAt(0), 0x7e)]),
  );
}

const SAVINGS: Record<string, (text: string) => string | Uint8Array> = {
  "a byte-order mark": (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "PowerShell's UTF-16": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE with no mark": (text) => Buffer.from(text, "utf16le").swap16(),
  GBK: toGbk,
  "colour codes": (text) => text.replace(/^.+$/gm, "\x1b[32m$&\x1b[0m"),
  "no-break spaces": (text) => text.replace(/(?<=^ *|^data:|"choices":) /gm, "\u00a0"),
  "blank lines": (text) => `\n\n${text.replaceAll("\n", "\n\n")}`,
  "unrelated lines": (text) =>
    `INFO: Started server process [4242]\n${text.replaceAll("\n", '\nINFO: 127.0.0.1:5 - "POST /v1" 200 OK\n')}\n[09:20:00] bye\n`,
};

/** What a sample has besides the conversation that they all share. */
const EXTRAS: Record<string, { note?: boolean; subAgent?: boolean; prose?: string }> = {
  "claude-code-session.jsonl": { note: true, subAgent: true },
  "codex-rollout.jsonl": { note: true },
  "cline-result-missing.json": { prose: "Checking." },
};

describe.each(samples)("$name", ({ name, text }) => {
  test("imports whole", async () => {
    const { messages, omissions, conversations } = await importConversation(text);
    const { note, subAgent, prose } = EXTRAS[name] ?? {};
    const [question = "", calling = "", ...rest] = EXPECTED_OUTLINE;
    expect(outline(messages)).toEqual([
      note ? question.replace(": ", ": <context> | ") : question,
      prose ? calling.replace(": ", `: ${prose} | `) : calling,
      ...rest,
    ]);
    expect(omissions).toEqual([]);
    expect(conversations).toHaveLength(subAgent ? 2 : 1);
  });

  test.each(Object.entries(SAVINGS))("is the same with %s", async (_, save) => {
    const [plain, saved] = await Promise.all([importConversation(text), importConversation(save(text))]);
    expect(saved.messages.map(({ id, content }) => [id, content])).toEqual(
      plain.messages.map(({ id, content }) => [id, content]),
    );
    expect([saved.format, saved.omissions]).toEqual([plain.format, []]);
  });

  test.each(["xml", "native"] as const)("continues under %s, with its tool as a canned one", (protocol) => {
    const [data] = importText(text);
    const { settings } = data.conversation;
    expect(settings.userTools).toMatchObject([
      { name: "get_alerts", body: { kind: "canned", result: "Flood watch until 6 pm." } },
    ]);
    expect(settings.model).toBeUndefined();
    const prompt = { ...settings, tools: settings.userTools, model: { id: "other", source: "test" } };
    const { request } = encodeAsChat(protocol, openBranch(data), prompt);
    expect(refusalOf(request)).toBeUndefined();
    expect(JSON.stringify(request)).toContain("Flood watch");
  });

  test("survives as a snapshot", () => {
    const [data] = importText(text);
    expect(importText(JSON.stringify(writeSnapshot(data)))).toEqual([data]);
  });
});

describe("a log", () => {
  test("keeps each request byte for byte, with its response and its usage", () => {
    const text = caseText("proxy-xml.log");
    const [{ wire, messages }] = importText(text);
    const bodies = wire.exchanges.map(({ bodyId }) =>
      joinPieces(bodyId, (id) => wire.pieces.find((piece) => piece.id === id)),
    );
    expect(bodies).toEqual(Array.from(text.matchAll(/^模型请求：(.*)$/gm), ([, body]) => body));
    expect(wire.exchanges.map(({ messageId }) => messageId)).toEqual([messages[1]?.id, messages[3]?.id]);
    expect(wire.exchanges.every(({ response }) => text.includes(response.trimEnd()))).toBe(true);
    expect(messages[1]?.turn).toMatchObject({
      protocol: "xml",
      model: { id: "demo" },
      usage: { inputTokens: 120, outputTokens: 30 },
    });
  });

  test("with several conversations gives several, however they are interleaved", () => {
    const log = [
      logged([user("A")], stream("a")),
      logged([user("B")], stream("b")),
      logged([user("A"), assistant("a"), user("AA")], stream("aa")),
    ];
    expect(outlines(log.join(""))).toEqual([
      ["user: A", "assistant: a", "user: AA", "assistant: aa"],
      ["user: B", "assistant: b"],
    ]);
  });

  test("in which a later message was edited gives a branch", () => {
    const opening = [user("A"), assistant("a")];
    const [data] = importText(
      logged([...opening, user("B")], stream("b")) + logged([...opening, user("C")], stream("c")),
    );
    expect(data.messages).toHaveLength(6);
    expect(outline(openBranch(data)).slice(2)).toEqual(["user: C", "assistant: c"]);
  });

  test("puts a failed request and its retry on one turn", () => {
    const [data] = importText(
      logged([user("A")], '{"error": {"message": "Slow down"}}\n') + logged([user("A")], stream("a")),
    );
    expect(outline(data.messages)).toEqual(["user: A", "assistant: a"]);
    expect(data.wire.exchanges.map(({ failure }) => failure?.detail)).toEqual(["Slow down", undefined]);
  });

  test("with elided parts gives what can be read, and says what is missing", () => {
    const log = [
      '模型请求：{\n  "messages": [\n    {\n      "role": "user",\n      "content": "A long question " ...\n    }\n  ]\n}\n',
      `模型返回：\n\n${event({ content: "The" })}...\n${event({}, "stop")}`,
    ].join("");
    expect(outlines(log)).toEqual([["user: A long question …", "assistant: The…"]]);
    expect(omissions(log)).toMatch(/Requests with parts cut.*: 1.*\nResponses .* only a part of: 1/);
  });

  test("takes a reply whose stream was cut from the request that repeats it", () => {
    const cut = stream("The whole", " reply").slice(0, 100);
    const log = `${logged([user("A")], cut)}\n${logged([user("A"), assistant("The whole reply"), user("B")], stream("b"))}`;
    expect(outlines(log)).toEqual([["user: A", "assistant: The whole reply", "user: B", "assistant: b"]]);
  });

  test("does not blame the model for a call that the capture cut", () => {
    const [{ messages }] = importText(
      logged([user("A")], event({ tool_calls: [call("c", "find", '{"q": "x')] })),
    );
    expect(messages[1]?.content[0]).not.toHaveProperty("mistake");
    expect(messages[1]?.turn?.notices).toMatchObject([{ code: "partial-capture" }]);
  });

  test("says when a request has no response", () => {
    expect(omissions(logged([user("A")], ""))).toBe("Requests with no response in the capture: 1.");
  });

  test("grows with its turns and not with their square", () => {
    const size = (turns: number) => {
      const history: object[] = [];
      const log = Array.from({ length: turns }, (_, at) => {
        history.push(user(`Question ${at}. ${"Words. ".repeat(200)}`));
        const exchange = logged(history, stream(`Answer ${at}`));
        history.push(assistant(`Answer ${at}`));
        return exchange;
      });
      return JSON.stringify(importText(log.join(""))).length;
    };
    expect(size(100) / size(10)).toBeLessThan(13);
  });
});

describe("a HAR file", () => {
  const har = caseText("devtools.har");

  test("keeps the address, status and times", () => {
    const startedAt = Date.parse("2026-03-02T01:15:00Z");
    expect(importText(har)[0].wire.exchanges[0]).toMatchObject({
      url: "https://llm.example/v1/chat/completions",
      status: 200,
      startedAt,
      endedAt: startedAt + 400,
    });
  });

  test("loses its credentials, also where a message repeats one", () => {
    const key = "sk-example-0000000000000000000000";
    const leaky = har
      .replaceAll("Any alerts", key)
      .replaceAll("/chat/completions", "/chat/completions?key=query-secret-123");
    expect(JSON.stringify(importText(leaky))).not.toMatch(/sk-example|query-secret/);
  });

  test.each(["123456", "llama3"])("keeps text that repeats the dummy key %s, or a harmless field", (key) => {
    const text = `Did Dickens run llama3.1 on order 1234567 in material-ui-v5?`;
    const body = { messages: [user(text)], max_tokens: 50, author: "Dickens", design: "material-ui-v5" };
    const headers = [{ name: "Authorization", value: `Bearer ${key}` }];
    const request = { url: "https://llm.example/v1", headers, postData: { text: JSON.stringify(body) } };
    const [data] = importText(JSON.stringify({ log: { entries: [{ request }] } }));
    expect(data.messages[0]?.content).toEqual([{ type: "text", text }]);
    expect(data.conversation.settings.sampling.maxTokens).toBe(50);
  });

  test("may hold Anthropic's Messages API, in base64", () => {
    const events = [
      {
        type: "message_start",
        message: { model: "m", content: [], usage: { input_tokens: 5, cache_read_input_tokens: 20 } },
      },
      { type: "content_block_start", index: 0, content_block: { type: "tool_use", id: "t", name: "find" } },
      { type: "content_block_delta", index: 0, delta: { partial_json: '{"q":1}' } },
      { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 7 } },
    ];
    const text = btoa(events.map((it) => `event: ${it.type}\ndata: ${JSON.stringify(it)}\n\n`).join(""));
    const entry = {
      request: {
        url: "https://llm.example/v1/messages",
        postData: { text: JSON.stringify({ system: "Be brief.", messages: [user("A")] }) },
      },
      response: { status: 200, content: { encoding: "base64", text } },
    };
    const [{ messages, conversation }] = importText(JSON.stringify({ log: { entries: [entry] } }));
    expect(outline(messages)).toEqual(["user: A", 'assistant: find({"q":1})']);
    expect(messages[1]?.turn?.usage).toEqual({ inputTokens: 25, outputTokens: 7, cacheReadTokens: 20 });
    expect(conversation.settings.systemPrompt).toBe("Be brief.");
  });
});

describe("OpenAI messages", () => {
  test("may be JSON Lines of messages, or of conversations", () => {
    expect(outlines(jsonLines(user("A"), assistant("a")))).toEqual([["user: A", "assistant: a"]]);
    expect(outlines(jsonLines({ messages: [user("A")] }, { messages: [user("B")] }))).toEqual([
      ["user: A"],
      ["user: B"],
    ]);
  });

  test("with a damaged line keep the others, and name it", () => {
    const text = `${jsonLines({ messages: [user("A")] })}\n{"messages": [{"ro\n${jsonLines({ messages: [user("B")] })}`;
    expect(outlines(text)).toEqual([["user: A"], ["user: B"]]);
    expect(omissions(text)).toContain("line 2");
  });

  test("pair results by id, and keep one whose call is gone as text", () => {
    const result = (id: string) => ({ role: "tool", tool_call_id: id, content: `of ${id}` });
    const calls = assistant(null, { tool_calls: [call("1", "one", "{}"), call("2", "two", "{}")] });
    const [{ messages }] = importText(JSON.stringify([result("0"), calls, result("2"), result("1")]));
    expect(outline(messages)[0]).toBe("user: [Tool] Result:\nof 0");
    expect(messages.slice(2).map(({ content }) => content[0])).toMatchObject([
      { toolName: "two", output: "of 2" },
      { toolName: "one", output: "of 1" },
    ]);
  });

  test("leave tags and log lines in ordinary chat as they are", () => {
    const texts = ["[ERROR] Build failed\n<task>x</task>", "<my_config>\n<port>1</port>\n</my_config>"];
    expect(outlines(JSON.stringify([user(texts[0]), assistant(texts[1])]))).toEqual([
      [`user: ${texts[0]}`, `assistant: ${texts[1]}`],
    ]);
  });

  test("have their calls checked against the tools on offer, for the findings", () => {
    const parameters = {
      type: "object",
      properties: { q: { type: "string", pattern: "^(a+)+$" } },
      required: ["q"],
    };
    const calls = [
      call("1", "fnid", "{}"),
      call("2", "web.find", "{}"),
      call("3", "web.find", `{"q": "${"a".repeat(99)}!"}`),
    ];
    const request = {
      tools: [{ function: { name: "web.find", parameters } }],
      messages: [user("A"), assistant(null, { tool_calls: calls })],
    };
    const [{ messages }] = importText(JSON.stringify(request));
    expect(messages[1]?.content.map((part) => part.type === "tool-call" && part.mistake?.kind)).toEqual([
      "unknown-tool",
      "missing-parameter",
      undefined,
    ]);
  });

  test("may be as Python and other libraries write them", () => {
    const text = `{"temperature": NaN, "seed": "7", "messages": [{"role": "Human", "content": "A"}, {'role': 'AI', 'content': 'a'}]}`;
    expect(outlines(text)).toEqual([["user: A", "assistant: a"]]);
    expect(importText(text)[0].conversation.settings.sampling).toEqual({ seed: 7 });
  });

  test("say which parts have no place", () => {
    expect(
      omissions(JSON.stringify([user([{ type: "text", text: "A" }, { type: "input_audio" }])])),
    ).toContain("input_audio");
  });
});
