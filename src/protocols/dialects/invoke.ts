import type { TagDialect, WrittenDialect } from "./dialect.ts";
import { parseValues } from "./parse-values.ts";
import { onOwnLines } from "./raw-call.ts";
import { block, parameterTexts, resultsIn, taggedBody, toolsAsJson } from "./writing.ts";

const PARAMETER = /<(?:\w+:)?parameter name=["']([^"'<>]+)["'][^<>]*>/;
const OWN_TAG = /<\/?(?:\w+:)?(?:parameter|invoke|function_calls|tool_call)/;

const begin = (name: string) => `<invoke name="${name}">\n`;
const tagsOf = (name: string) => ({ open: `<parameter name="${name}">`, close: "</parameter>" });
const END = "</invoke>";

/** `<invoke name="…"><parameter name="…">…</parameter></invoke>`: Claude and MiniMax. */
export const invoke: TagDialect & WrittenDialect = {
  name: "invoke",

  template: `You are a helpful assistant with tools. You may call one or more of them to help the user.

<tools>
{{tools}}
</tools>

Write each call as an invoke block within <function_calls></function_calls> tags, with lists and objects as JSON. For "Play Blue Moon" that could be:
<function_calls>
<invoke name="play_song">
<parameter name="title">Blue Moon</parameter>
</invoke>
</function_calls>
{{ending}}`,
  ...toolsAsJson,
  writeCalls(calls, vocabulary) {
    const written = calls.map((call) => {
      const values = parameterTexts(call, vocabulary, OWN_TAG).map(([name, text]) => {
        const { open, close } = tagsOf(name);
        return `${open}${onOwnLines(text)}${close}\n`;
      });
      return begin(vocabulary.aliasOfCalled(call)) + values.join("") + END;
    });
    return block("function_calls", ...written);
  },
  ...resultsIn("function_results"),
  callForm: (tool, vocabulary) => ({
    toolName: tool.name,
    trigger: "<invoke",
    begin: begin(vocabulary.aliasOf(tool)),
    body: taggedBody(vocabulary.schemaOf(tool), tagsOf),
    end: END,
  }),

  wrapper: /^(\w+:)?(function_calls|tool_calls?)$/,
  open: /^<(?:\w+:)?invoke name=["']([^"']+)["'] ?\/?>$/,
  first: /</,
  parameter: PARAMETER,
  parse: (body, name, closed) => ({ name, ...parseValues(body, PARAMETER, /(?:\w+:)?parameter/, closed) }),
};
