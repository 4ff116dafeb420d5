import { isTooDeep } from "../../../agent/json.ts";
import { parseMendedJson } from "../../arguments/mend-json.ts";
import type { ParsedCall, TokenDialect } from "./token-dialect.ts";

const QUOTES = ['"""', "'''", '"', "'"];
const WORDS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);
const ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
};

/** `<|tool_call_start|>[name(key='text'), other(on=True)]<|tool_call_end|>`: LFM2, and Llama from 3.2 on. */
export const pythonic: TokenDialect = {
  name: "pythonic",
  opening: ["<|tool_call_start|>", "<|python_start|>"],
  bareOpening: "[",
  // The second branch names no tool. It is there so that a link or a checkbox is given up at once.
  head: /^(?:<\|\w+\|>\s*)?(?=\[([\w.-]+)\()|^(?=\[[\w.-]*[^\w.(-])/,
  quotes: QUOTES,
  closing: ["<|tool_call_end|>", "<|python_end|>"],
  parse(body) {
    const list = parseMendedJson(toJson(body));
    if (!Array.isArray(list) || isTooDeep(list)) return undefined;
    const calls = list.flatMap((call: { name?: unknown; input?: unknown } | null): ParsedCall[] =>
      typeof call?.name === "string"
        ? [{ name: call.name, arguments: JSON.stringify(call.input ?? {}) }]
        : [],
    );
    return calls.length === list.length ? calls : undefined;
  },
};

/** Anything but literals and named arguments, such as a sum or an argument by position, gives no valid JSON. */
function toJson(python: string): string {
  const token = /"""|'''|["'[\]()]|([\p{L}_][\p{L}\d_.-]*)\s*([=(]?)/gu;
  const closers: string[] = [];
  let json = "";
  let at = 0;
  for (let match; (match = token.exec(python)); at = token.lastIndex) {
    const [text, word, next] = match;
    json += python.slice(at, match.index);
    if (QUOTES.includes(text)) {
      const end = stringEnd(python, token.lastIndex, text);
      json += JSON.stringify(unescape(python.slice(token.lastIndex, end)));
      token.lastIndex = end + text.length;
    } else if (next === "(" && closers.length === 1) {
      json += `{"name":"${word}","input":{`;
      closers.push("}}");
    } else if (next === "=") json += `"${word}":`;
    else if (word) json += WORDS.get(text.trim()) ?? text;
    else if (text === "[" || text === "(") {
      json += "[";
      closers.push("]");
    } else json += closers.pop() ?? text;
  }
  return json + python.slice(at);
}

function stringEnd(text: string, start: number, quote: string): number {
  let at = start;
  while (at < text.length && !text.startsWith(quote, at)) at += text[at] === "\\" ? 2 : 1;
  return at;
}

/** As in Python, an unknown escape keeps its backslash. */
function unescape(text: string): string {
  return text.replace(
    /\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4})|([^]))/g,
    (whole, code?: string, letter?: string) =>
      code ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[letter ?? ""] ?? whole),
  );
}
