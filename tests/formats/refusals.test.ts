import { expect, test } from "vitest";
import { MAX_BYTES } from "../../src/formats/limits.ts";
import { importConversation } from "../../src/library/import-conversation.ts";
import { caseText } from "./sample-captures.ts";

const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
const message = (id: string, parentId?: string) => ({
  id,
  parentId,
  role: "user",
  content: [],
  createdAt: 0,
});
const snapshot = (fields: object) =>
  JSON.stringify({ format: "wireloupe", version: 1, messages: [message("a")], ...fields }, null, 1);
const pieces = (...list: object[]) => snapshot({ wire: { exchanges: [], rpc: [], pieces: list } });
const doubling = Array.from({ length: 40 }, (_, at) => ({ id: `${at + 1}`, parts: [`${at}`, `${at}`] }));

test.each<[string, string | Uint8Array, RegExp]>([
  ["nothing", " \n", /empty/],
  ["prose", "Dear diary", /not JSON/],
  ["a web page", "<!DOCTYPE html><p>", /web page/],
  ["an archive", Buffer.from("PK\x03\x04…"), /ZIP.*Unpack/],
  ["UTF-16 read as UTF-8", Buffer.from("[{}]", "utf16le").toString(), /UTF-16/],
  ["other JSON", '{"name": "x"}', /no list of messages/],
  ["a list of no messages", "[1, 2]", /no message/],
  ["only a system prompt", '[{"role": "system", "content": "x"}]', /no message/],
  ["empty messages", '[{"role": "user", "content": ""}, {"role": "assistant"}]', /no message with anything/],
  ["messages whose content is elsewhere", '[{"role": "user", "body": "A"}]', /No message.*\(body\)/],
  ["a site's users", '{"users": [{"role": "user", "name": "A"}]}', /no list of messages/],
  ["JSON that only mentions MCP", '{"about": {"jsonrpc": "2.0"}}', /no list of messages/],
  ["a log that begins with a bracket", '[INFO] ready\n{"a": 1}', /not JSON/],
  [
    "a trace without content",
    '{"spans": [{"traceId": "t", "spanId": "s", "attributes": []}]}',
    /trace.*Switch on/,
  ],
  [
    "Gemini's response alone",
    '{"candidates": [{"content": {"role": "model", "parts": []}}]}',
    /without its request/,
  ],
  ["broken JSON", '{\n "a": 1,\n "b": oops\n}', /line 3/],
  ["a broken line", '[{"role": "user", "content": "A"}, oops]', /line 1/],
  ["half a document", caseText("openai-request.json").slice(0, 500), /cut off/],
  ["a HAR of something else", '{"log": {"entries": []}}', /HAR file holds no request/],
  ["an MCP configuration", '{"mcpServers": {}}', /MCP servers/],
  ["an MCP log", '输入: {"jsonrpc": "2.0"}', /log of MCP messages/],
  ["Cline's other file", '[{"ts": 1, "type": "say", "say": "text"}]', /api_conversation_history/],
  ["Cline's Markdown", "**User:**\n\n<task>\nA\n</task>", /Markdown export.*api_conversation_history/],
  ["a response alone", '{"choices": []}', /without its request/],
  ["a stream alone", 'data: {"choices": []}\n\n', /without its request/],
  [
    "a file that is no text, under a name that objects have",
    snapshot({ messages: [{ ...message("a"), fileChanges: { constructor: 5 } }] }),
    /messages\.0\.fileChanges/,
  ],
  ["too much", new Uint8Array(MAX_BYTES + 1), /200 MB/],
  ["deep JSON", nested(100_000), /200 levels/],
  ["a deep request in a log", `模型请求：{"messages": ${nested(201)}}`, /200 levels/],
  ["a deep Python literal", `llm payload before request：\n{'messages': ${nested(201)}}`, /200 levels/],
  ["a newer snapshot", snapshot({ version: 2 }), /version 2, from a newer Wireloupe/],
  ["half a snapshot", snapshot({}).slice(0, 110), /snapshot is damaged.*cut off/],
  [
    "a snapshot with a wrong field",
    snapshot({ messages: [{ ...message("a"), role: "boss" }] }),
    /messages\.0\.role/,
  ],
  ["a snapshot with no messages", snapshot({ messages: undefined }), /messages is missing/],
  ["a repeated id", snapshot({ otherMessages: [message("a")] }), /used twice/],
  ["a missing parent", snapshot({ otherMessages: [message("b", "gone")] }), /parent gone/],
  ["a cycle of messages", snapshot({ otherMessages: [message("b", "c"), message("c", "b")] }), /cycle/],
  ["a missing piece", pieces({ id: "p", parts: ["gone"] }), /piece gone is missing/],
  ["a cycle of pieces", pieces({ id: "p", parts: ["p"] }), /contains itself/],
  ["pieces that double", pieces({ id: "0", text: "x" }, ...doubling), /536 MB/],
])("%s is refused with its cause", async (_, content, cause) => {
  await expect(importConversation(content)).rejects.toMatchObject({
    message: expect.stringMatching(cause),
    failure: { remedy: expect.stringMatching(/\w/) },
  });
});
