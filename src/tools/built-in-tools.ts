import { askFollowupQuestion } from "./ask-followup-question.ts";
import type { BuiltInTool } from "./built-in-tool.ts";
import { fetchUrl } from "./fetch/fetch-url.ts";
import { runJavascript } from "./sandbox/run-javascript.ts";
import { getCurrentTime } from "./time/get-current-time.ts";
import { getWeather } from "./weather/get-weather.ts";
import { fileTools } from "./workspace/file-tools.ts";

/** In the order in which a model sees them. These are light: each imports its heavy code when it first runs. */
export const builtInTools: readonly BuiltInTool[] = [
  getCurrentTime,
  getWeather,
  askFollowupQuestion,
  ...fileTools,
  runJavascript,
  fetchUrl,
];
