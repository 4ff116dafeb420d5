// One sample: imports a proxy log of about this many megabytes, and reports the time and the memory.
import assert from "node:assert/strict";
import { importConversation } from "wireloupe";
import { answerOf } from "./answer.mjs";

const TURNS = 10;

/** As in real logs, each request repeats its conversation so far, and each delta has a line. */
function conversationLog(number) {
  const messages = [{ role: "system", content: answerOf(2500) }];
  const lines = [];
  for (let turn = 0; turn < TURNS; turn++) {
    messages.push({ role: "user", content: `Question ${turn} of conversation ${number}` });
    const answer = `Answer ${number}.${turn}. ${answerOf(300).trim()}`;
    const chunk = (content) =>
      `data: ${JSON.stringify({ id: `c${number}-${turn}`, choices: [{ index: 0, delta: { content } }] })}\n`;
    lines.push(
      `模型请求：${JSON.stringify({ model: "bench", stream: true, messages })}`,
      "模型返回：",
      ...answer.match(/[^]{1,4}/g).map(chunk),
      "data: [DONE]\n",
    );
    messages.push({ role: "assistant", content: answer });
  }
  return Buffer.from(lines.join("\n"));
}

const count = Math.round((process.argv[2] * 1e6) / conversationLog(0).length);
const bytes = Buffer.concat(Array.from({ length: count }, (_, number) => conversationLog(number)));
await importConversation(conversationLog(0));

const before = process.memoryUsage.rss();
const start = performance.now();
const { conversations } = await importConversation(bytes);
const time = performance.now() - start;
assert.equal(conversations.flatMap(({ messages }) => messages).length, count * TURNS * 2);
process.send({ time, memory: process.resourceUsage().maxRSS * 1024 - before }, () => process.exit());
