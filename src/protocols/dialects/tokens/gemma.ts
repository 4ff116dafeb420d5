import { parseJson } from "../../../agent/json.ts";
import type { TokenDialect } from "./token-dialect.ts";

const QUOTE = '<|"|>';
const BARE_KEY = /(?<=[{,])\s*([^\s{}[\],:"]+)\s*:/g;

/** `<|tool_call>call:name{key:<|"|>text<|"|>}<tool_call|>`: Gemma 4. */
export const gemma: TokenDialect = {
  name: "gemma",
  opening: ["<|tool_call>"],
  bareOpening: "call:",
  head: /^(?:<\|tool_call>\s*)?call:([\w.-]+)\s*(?=\{)/,
  quotes: [QUOTE, '"'],
  closing: ["<tool_call|>", "<|tool_response>"],
  parse(body, name) {
    if (parseJson(body) !== undefined) return [{ name, arguments: body }];
    const json = body
      .split(QUOTE)
      .map((piece, index) => (index % 2 ? JSON.stringify(piece) : piece.replace(BARE_KEY, '"$1":')));
    return [{ name, arguments: json.join("") }];
  },
};
