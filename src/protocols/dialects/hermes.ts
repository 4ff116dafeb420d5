import { isJsonObject, isTooDeep, parseJson } from "../../agent/json.ts";
import { objectEnd } from "../../agent/json-scanner.ts";
import { parseMendedJson } from "../arguments/mend-json.ts";
import type { Dialect } from "./dialect.ts";

/** `<tool_call>{"name": "…", "arguments": {…}}</tool_call>`: Hermes, Qwen 2.5 and Qwen 3. */
export const hermes: Dialect = {
  name: "hermes",
  open: /^<tool_call>$/,
  first: /[{[`]/,
  json: true,
  parse(body, _name, closed) {
    const exact = parseJson(body);
    const outer = exact ?? parseMendedJson(body);
    const call = isJsonObject(outer) && isJsonObject(outer.function) ? outer.function : outer;
    if (!isJsonObject(call) || typeof call.name !== "string" || isTooDeep(call)) {
      if (!closed && !body.trimStart().startsWith("{")) return undefined;
      const name = /["']name["']\s*:\s*["']([^"'\n]{1,128})["']/.exec(body)?.[1] ?? "tool_call";
      return { name, arguments: body, flaw: !closed && objectEnd(body, 0) < 0 ? "cut-off" : "unreadable" };
    }
    // Llama says `parameters`.
    const input = call.arguments ?? call.parameters ?? {};
    return {
      name: call.name,
      arguments: typeof input === "string" ? input : JSON.stringify(input),
      ...(!exact && { flaw: "mended" }),
    };
  },
};
