import { parseJson } from "../../agent/json.ts";
import { closingQuote } from "../../agent/json-scanner.ts";

export type Token =
  | { kind: "mark"; json: string }
  | { kind: "string"; text: string }
  | { kind: "scalar"; json: string }
  /** Dots that stand for something left out. */
  | { kind: "elision" };

const NEXT =
  /[\s()]*(?:(["'])|([{}[\],:])|(\.{3,}|…+)|(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|True|False|None|NaN|-?Infinity)|$)/y;
const PYTHON_CONSTANTS: Record<string, string> = {
  True: "true",
  False: "false",
  None: "null",
  NaN: "null",
  Infinity: "null",
  "-Infinity": "null",
};
const ESCAPE = /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/**
 * Hands over the tokens of one line of JSON or of a Python literal, until `accept` says that it has
 * enough. Gives false if the line turns out to be something else.
 */
export function tokenizeLine(line: string, accept: (token: Token) => "more" | "enough"): boolean {
  for (let at = 0; ;) {
    NEXT.lastIndex = at;
    const match = NEXT.exec(line);
    if (!match) return false;
    const [, quote, mark, elision, scalar] = match;
    at = NEXT.lastIndex;
    let token: Token;
    if (quote) {
      const end = closingQuote(line, at - 1);
      if (end === -1) {
        accept({ kind: "string", text: unescape(line.slice(at).replace(/(?:\\")?(?:\.{3}|…)?$/, "")) });
        accept({ kind: "elision" });
        return true;
      }
      token = { kind: "string", text: unescape(line.slice(at, end)) };
      at = end + 1;
    } else if (mark) token = { kind: "mark", json: mark };
    else if (elision) token = { kind: "elision" };
    else if (scalar) token = { kind: "scalar", json: PYTHON_CONSTANTS[scalar] ?? scalar };
    else return true;
    if (accept(token) === "enough") return true;
  }
}

function unescape(written: string): string {
  if (!written.includes("\\")) return written;
  const asJson = parseJson(`"${written}"`);
  if (typeof asJson === "string") return asJson;
  return written.replace(
    ESCAPE,
    (_, unit?: string, byte?: string, point?: string, character: string = "") => {
      const hex = unit ?? byte ?? point;
      return hex ? String.fromCodePoint(parseInt(hex, 16)) : (ESCAPED[character] ?? character);
    },
  );
}
