/** How a family of models was trained to see tools, write calls and read results. */
export interface CallFormat {
  name: string;
  /** Tested against the model's id. The first matching row wins. */
  family: RegExp;
  /** The system prompt's section. `tools` holds one JSON definition a line. */
  instructions(tools: string): string;
  /** A call is `open`, then `{"name": …, "<argumentsKey>": …}`, then `close`. */
  open: string;
  argumentsKey: string;
  close: string;
  /** Whether one reply may hold several calls. */
  parallel: boolean;
  /** Results go under the chat template's own role for them, where it has one. */
  resultRole: "user" | "tool";
  result(text: string): string;
  /** Tags that a tool's output must not be able to write. */
  reserved: string[];
}

const HERMES: CallFormat = {
  name: "Hermes",
  family: /hermes|qwen/i,
  instructions: (tools) =>
    [
      "# Tools",
      "",
      "These functions are available. Call one when it helps with the request; otherwise answer in prose.",
      `<tools>\n${tools}\n</tools>`,
      "",
      "Write each call as a JSON object between <tool_call></tool_call> tags:",
      '<tool_call>\n{"name": <function-name>, "arguments": <args-json-object>}\n</tool_call>',
    ].join("\n"),
  open: "<tool_call>\n",
  argumentsKey: "arguments",
  close: "\n</tool_call>",
  parallel: true,
  resultRole: "user",
  result: (text) => `<tool_response>\n${text}\n</tool_response>`,
  reserved: ["<tool_call>", "</tool_call>", "<tool_response>", "</tool_response>"],
};

const LLAMA_3: CallFormat = {
  name: "Llama 3",
  family: /^(meta-)?llama-?3/i,
  instructions: (tools) =>
    [
      "These functions are available. Call one when it helps with the request; otherwise answer in prose.",
      "",
      tools,
      "",
      'To call one, reply with only this JSON: {"name": function name, "parameters": object of arguments}',
    ].join("\n"),
  open: "",
  argumentsKey: "parameters",
  close: "",
  parallel: false,
  resultRole: "tool",
  result: (text) => text,
  reserved: [],
};

export function callFormatOf(modelId: string): CallFormat {
  return [HERMES, LLAMA_3].find((format) => format.family.test(modelId)) ?? HERMES;
}
