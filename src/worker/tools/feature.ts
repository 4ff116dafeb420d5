import type { JsonSchema } from "../../agent/json.ts";
import type { Host, ToolSource } from "../host.ts";
import { availableTools } from "./available-tools.ts";
import { handCalls } from "./hand-calls.ts";
import reviewsFeature from "./reviews.ts";
import { listEntries, setAsks } from "./tool-entries.ts";
import { userToolsApi } from "./user-tools.ts";
import { workspaceApi } from "./workspace-api.ts";

export default function toolsFeature(host: Host) {
  const api = {
    list: (id: string, place: "browser" | "mcp") => listEntries(host, id, place),
    review: host.feature(reviewsFeature).review,
    problemsOf: async (schema: JsonSchema, value: unknown) =>
      (await import("../../agent/check-input.ts")).problemsOf(schema, value),
    setAsks: (id: string, key: string, asks: boolean) => setAsks(host, id, key, asks),
    readToolList: async (text: string) =>
      (await import("../../tools/user/read-tool-list.ts")).readToolList(text),

    ...userToolsApi(host),
    ...handCalls(host),
    ...workspaceApi(host),
  };

  const listTools: ToolSource = (scope) => Promise.resolve({ tools: availableTools(host, scope) });
  return { api, listTools };
}
