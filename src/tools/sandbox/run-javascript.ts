import { type BuiltInTool, parameters } from "../built-in-tool.ts";
import { scriptResult } from "./script.ts";

export const runJavascript: BuiltInTool<{ code: string }> = {
  name: "run_javascript",
  description: "Run JavaScript with no network, files or DOM. Gives console output and the last value.",
  inputSchema: parameters({ code: { type: "string" } }),
  readOnly: true,
  onByDefault: false,
  asks: "yes",
  execute: async ({ code }, services, { signal }) =>
    scriptResult(await services.runScript({ source: code }, signal)),
};
