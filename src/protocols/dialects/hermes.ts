import { objectOf } from "../../agent/fields.ts";
import { isJsonObject, isTooDeep, parseJson } from "../../agent/json.ts";
import { objectEnd } from "../../agent/json-scanner.ts";
import { parseMendedJson } from "../arguments/mend-json.ts";
import type { TagDialect, WrittenDialect } from "./dialect.ts";
import { resultsIn, spacedJson, toolsAsJson } from "./writing.ts";

const begin = (name: string) => `<tool_call>\n{"name": ${JSON.stringify(name)}, "arguments": `;
const END = "}\n</tool_call>";

/** `<tool_call>{"name": "…", "arguments": {…}}</tool_call>`: Hermes, Qwen 2.5, Qwen 3 and Granite. */
export const hermes: TagDialect & WrittenDialect = {
  name: "hermes",

  template: `You are a helpful assistant with access to the tools below. You may call one or more of them to assist with the user's query.

The function signatures are provided within <tools></tools> XML tags:
<tools>
{{tools}}
</tools>

For each call, return a JSON object with the function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>
{{ending}}`,
  // A model that was trained on this dialect declines only when asked in words close to those of its training.
  plainEnding:
    "If the provided list has no tool for the request, answer it yourself or tell the user that you do not have the ability to fulfill it.",
  ...toolsAsJson,
  writeCalls: (calls, vocabulary) =>
    calls
      .map((call) => begin(vocabulary.aliasOfCalled(call)) + spacedJson(objectOf(call.input)) + END)
      .join("\n"),
  ...resultsIn("tool_response"),
  callForm: (tool, vocabulary) => ({
    toolName: tool.name,
    trigger: "<tool_call>",
    begin: begin(vocabulary.aliasOf(tool)),
    body: { kind: "json", schema: vocabulary.schemaOf(tool) },
    end: END,
  }),

  open: /^<tool_call>$/,
  first: /[{[`]/,
  jsonHead:
    /^\{\s*["']name["']\s*:\s*["']([^"'\\\n]+)["']\s*,\s*["'](?:arguments|parameters)["']\s*:\s*(?=\{)/,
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
