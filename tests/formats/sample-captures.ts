import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../../src/agent/message.ts";

const CASES = join(import.meta.dirname, "cases");

/** One conversation, saved in each format. The files and what they should give are model-labelled. */
export const cases = readdirSync(CASES).map((name) => ({
  name,
  text: readFileSync(join(CASES, name), "utf8"),
}));

export function caseText(name: string): string {
  return readFileSync(join(CASES, name), "utf8");
}

export const EXPECTED_OUTLINE = [
  "user: 奥斯陆的天气怎么样？ Any alerts in Ohio?",
  'assistant: get_alerts({"state":"OH"})',
  "tool: Flood watch until 6 pm.",
  "assistant: Ohio has a flood watch until 6 pm.",
];

/** A line for each message, without its reasoning. */
export function outline(messages: readonly Message[]): string[] {
  return messages.map(({ role, content }) => {
    const parts = content.flatMap((part) => {
      if (part.type === "text") return part.text;
      if (part.type === "tool-call") return `${part.toolName}(${JSON.stringify(part.input)})`;
      if (part.type === "tool-result") return `${part.isError ? "error " : ""}${String(part.output)}`;
      return part.type === "reasoning" ? [] : `<${part.type === "note" ? part.kind : part.type}>`;
    });
    return `${role}: ${parts.join(" | ")}`;
  });
}

export const jsonLines = (...values: unknown[]) => values.map((value) => JSON.stringify(value)).join("\n");

export const user = (content: unknown) => ({ role: "user", content });
export const assistant = (content: unknown, fields = {}) => ({ role: "assistant", content, ...fields });
export const blocks = (...texts: string[]) => texts.map((text) => ({ type: "text", text }));
export const call = (id: string, name: string, written: string) => ({
  id,
  type: "function",
  function: { name, arguments: written },
});

export const event = (delta: object, finish_reason?: string) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

export function stream(...texts: string[]): string {
  return `${texts.map((content) => event({ content })).join("")}${event({}, "stop")}data: [DONE]\n\n`;
}

/** One exchange of a proxy's log. */
export function logged(messages: object[], response: string, fields = {}): string {
  return `模型请求：${JSON.stringify({ model: "demo", messages, ...fields })}\n模型返回：\n\n${response}`;
}

export const PYTHON_TRACE = String.raw`[agent]> Any alerts?
llm messages before function：
[{'role': 'user', 'content': '奥斯陆的天气怎么样？ Any alerts in Ohio?'}]
llm payload before request：
{
'model': 'demo',
'messages': [{
'role': 'user',
'content': '奥斯陆的天气怎么样？ Any alerts in Ohio?'
}],
'stream': False,
'stop': None
}
llm response before function：
{
'role': 'assistant',
'content': '',
'reasoning_content': "It's a job for\nget_alerts.",
'tool_calls': [{'id': 'c1', 'function': {'name': 'get_alerts', 'arguments': '{"state": "OH"}'}}]
}
🔧 get_alerts({'state': 'OH'})
llm payload before request：
{'model': 'demo', 'messages': [{'role': 'user', 'content': '奥斯陆的天气 怎么样？ Any alerts in Ohio?'}, {
'role': 'assistant',
'tool_calls': [{'id': 'c1', 'function': {'name': 'get_alerts', 'arguments': '{"state": "OH"}'}}]
}, {'role': 'tool', 'tool_call_id': 'c1', 'content': 'Flood watch until 6 pm.'}]}
llm response before function：
{'role': 'assistant', 'content': 'Ohio has a flood watch until 6 pm.'}
AI: Ohio has a flood watch until 6 pm.
`;

export const samples = [...cases, { name: "python-trace.txt", text: PYTHON_TRACE }];
