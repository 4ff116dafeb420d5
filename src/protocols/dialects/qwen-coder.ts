import type { TagDialect, WrittenDialect } from "./dialect.ts";
import { parseValues } from "./parse-values.ts";
import { parameterTexts, resultsIn, taggedBody, toolsAsJson } from "./writing.ts";

const PARAMETER = /<parameter="?([^"<>]+)"?>/;
const OWN_TAG = /<\/?(?:parameter|function|tool_call)/;

const begin = (name: string) => `<tool_call>\n<function=${name}>\n`;
const END = "</function>\n</tool_call>";

/** `<function=name><parameter=key>…</parameter></function>`: Qwen3-Coder and Qwen 3.5. Llama puts JSON inside. */
export const qwenCoder: TagDialect & WrittenDialect = {
  name: "qwen-coder",

  template: `You are a helpful assistant with tools. You may call one or more of them to help the user.

<tools>
{{tools}}
</tools>

Write each call as a function block within <tool_call></tool_call> tags, with lists and objects as JSON. For "Play Blue Moon" that could be:
<tool_call>
<function=play_song>
<parameter=title>
Blue Moon
</parameter>
</function>
</tool_call>
{{ending}}`,
  ...toolsAsJson,
  writeCalls: (calls, vocabulary) =>
    calls
      .map((call) => {
        const values = parameterTexts(call, vocabulary, OWN_TAG).map(
          ([name, text]) => `<parameter=${name}>\n${text}\n</parameter>\n`,
        );
        return begin(vocabulary.aliasOfCalled(call)) + values.join("") + END;
      })
      .join("\n"),
  ...resultsIn("tool_response"),
  callForm: (tool, vocabulary) => ({
    toolName: tool.name,
    trigger: "<tool_call>",
    begin: begin(vocabulary.aliasOf(tool)),
    body: taggedBody(vocabulary.schemaOf(tool), (name) => ({
      open: `<parameter=${name}>`,
      close: "</parameter>",
    })),
    end: END,
  }),

  wrapper: /^tool_call$/,
  open: /^<function="?([^">]+?)"? ?\/?>$/,
  first: /[<{]/,
  parameter: PARAMETER,
  parse: (body, name, closed) => ({
    name,
    ...(body.trimStart().startsWith("{")
      ? { arguments: body }
      : parseValues(body, PARAMETER, /parameter/, closed)),
  }),
};
