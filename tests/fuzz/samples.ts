// Samples of the inputs that have no folder of cases.
const gemini = [
  { candidates: [{ content: { role: "model", parts: [{ text: "Hm.", thought: true }, { text: "So." }] } }] },
  {
    candidates: [
      {
        content: {
          parts: [{ functionCall: { id: "1", name: "f", args: { a: 1 } }, thoughtSignature: "c2ln" }],
        },
        finishReason: "STOP",
      },
    ],
    usageMetadata: {
      promptTokenCount: 25,
      cachedContentTokenCount: 20,
      candidatesTokenCount: 4,
      thoughtsTokenCount: 3,
    },
    modelVersion: "demo",
  },
];

const bedrock = {
  output: {
    message: {
      role: "assistant",
      content: [
        { reasoningContent: { reasoningText: { text: "Hm.", signature: "c2ln" } } },
        { text: "So." },
        { toolUse: { toolUseId: "1", name: "f", input: { a: 1 } } },
      ],
    },
  },
  stopReason: "tool_use",
  usage: { inputTokens: 5, outputTokens: 7, cacheReadInputTokens: 20 },
};

/** Of the APIs that are only read. Each stands several times, to weigh as much as one with many cases. */
export const OTHER_RESPONSES = [
  gemini.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(""),
  JSON.stringify(gemini, null, 1),
  JSON.stringify({ response: { promptFeedback: { blockReason: "SAFETY" } } }),
  JSON.stringify(bedrock),
].flatMap((text) => Array<string>(6).fill(text));

const properties = {
  town: { type: "string" },
  span: { type: "tuple", items: { type: "float" } },
  budget: { type: "dict", properties: { most: { type: "float" } } },
};

/** The questions, a form feed, and the answers. */
export const BFCL = [
  {
    id: "q_0",
    question: [
      [
        { role: "system", content: "Help." },
        { role: "user", content: "Find one." },
      ],
    ],
    function: [
      {
        name: "homes.find",
        description: "Finds.",
        parameters: { type: "dict", properties, required: ["town"] },
      },
    ],
  },
  {
    id: "q_0",
    ground_truth: [{ "homes.find": { town: ["SJ", ""], span: [[1.5, 2]], budget: [{ most: [900] }] } }],
  },
]
  .map((record) => `${JSON.stringify(record)}\n`)
  .join("\f");

export const QUESTIONS = [
  "Is it raining? -> get_weather\n有警报吗？ → weather/get_alerts\r\nTell a joke => none\nFrom A -> B by train",
  '"Say ""hi"""\tno call\nWhat is in a.txt?\tREAD_FILE\n',
  'Sure, here are some:\n1. **User:** "Will it snow?"\n- Q2: 「上海冷吗？」\n(3) `Do I need a coat?`',
];

export const PROMPTS = [
  'You help Dr. Lee, e.g. with trains. get_weather is slow! Say "why?" first.\n\n1. Be brief.\n  2. Be kind.\n- Never guess',
  "你是助手。请先说“好的！”再回答（要简短。）\n 不要猜测？ Thanks.",
];

export const COMMAND_LINES = [
  `npx -y "@scope/server" --root '/my files' --name=it\\'s "a 'b'" ''`,
  String.raw`KEY=1 "C:\Program Files\node.exe" C:\a\b.js | tee 'a'\''b'`,
];
