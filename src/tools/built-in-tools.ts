import { type BuiltInTool, parameters } from "./built-in-tool.ts";
import { QUESTION_TOOL, toQuestion } from "./question.ts";
import { scriptResult } from "./sandbox/script.ts";
import { fileTools } from "./workspace/file-tools.ts";

const getCurrentTime: BuiltInTool<{ city: string }> = {
  name: "get_current_time",
  description: "Get the current time in a city.",
  inputSchema: parameters({ city: { type: "string", description: "City name or IANA time zone" } }),
  readOnly: true,
  onByDefault: true,
  asks: "no",
  async execute({ city }) {
    const { tellTime } = await import("./time/tell-time.ts");
    return tellTime(city, new Date());
  },
};

const getWeather: BuiltInTool<{ city: string }> = {
  name: "get_weather",
  description: "Get the current weather in a city.",
  inputSchema: parameters({ city: { type: "string", description: "City name" } }),
  readOnly: true,
  onByDefault: true,
  asks: "no",
  async execute({ city }, _services, { signal }) {
    const { reportWeather } = await import("./weather/open-meteo.ts");
    return reportWeather(city, signal);
  },
};

const askFollowupQuestion: BuiltInTool<{ question: string; options?: string[] }> = {
  name: QUESTION_TOOL,
  description: "Ask the user for something you need.",
  inputSchema: parameters(
    {
      question: { type: "string", description: "One short question" },
      options: { type: "array", items: { type: "string" }, description: "Answers to choose from" },
    },
    ["options"],
  ),
  readOnly: true,
  onByDefault: true,
  asks: "no",
  timeoutMs: Infinity,
  execute: ({ question, options }, services, context) =>
    services.askUser(toQuestion(question, options), context),
};

const runJavascript: BuiltInTool<{ code: string }> = {
  name: "run_javascript",
  description: "Run JavaScript with no network, files or DOM. Gives console output and the last value.",
  inputSchema: parameters({ code: { type: "string", description: "The whole script" } }),
  readOnly: true,
  onByDefault: false,
  asks: "yes",
  execute: async ({ code }, services, { signal }) =>
    scriptResult(await services.runScript({ source: code }, signal)),
};

const fetchUrl: BuiltInTool<{ url: string }> = {
  name: "fetch_url",
  description: "Download the text at an http(s) URL.",
  inputSchema: parameters({ url: { type: "string", description: "The full address" } }),
  readOnly: true,
  onByDefault: false,
  // The address itself can carry the conversation's contents to whoever runs the server.
  asks: "always",
  async execute({ url }, _services, { signal }) {
    const { downloadAsResult } = await import("./fetch/download.ts");
    return downloadAsResult(url, signal);
  },
};

/** In the order in which a model sees them. These are light: each imports its heavy code when it first runs. */
export const builtInTools: readonly BuiltInTool[] = [
  getCurrentTime,
  getWeather,
  askFollowupQuestion,
  ...fileTools,
  runJavascript,
  fetchUrl,
];
