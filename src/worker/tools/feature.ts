import type { UserTool } from "../../agent/settings.ts";
import type { ToolDraft } from "../../tools/user/read-draft.ts";
import type { Host, ToolSource } from "../host.ts";
import { availableTools } from "./available-tools.ts";
import { handCalls } from "./hand-calls.ts";
import { describeTool, listEntries, setAsks } from "./tool-entries.ts";
import { workspaceApi } from "./workspace-api.ts";

const editor = () => import("./user-tools.ts");

export default function toolsFeature(host: Host) {
  const api = {
    list: (id: string, place: "browser" | "mcp") => listEntries(host, id, place),
    describe: (id: string, key: string) => describeTool(host, id, key),
    setAsks: (id: string, key: string, asks: boolean) => setAsks(host, id, key, asks),

    /** `formerKey` is the tool that the draft replaces. */
    checkDraft: async (id: string, draft: ToolDraft, formerKey?: string) =>
      (await (await editor()).checkDraft(host, id, draft, formerKey)).problems,
    saveDraft: async (id: string, draft: ToolDraft, formerKey?: string) =>
      (await editor()).saveDraft(host, id, draft, formerKey),
    addTools: async (id: string, tools: UserTool[]) => (await editor()).addTools(host, id, tools),
    deleteTool: async (id: string, key: string) => (await editor()).deleteTool(host, id, key),
    readToolList: async (text: string) =>
      (await import("../../tools/user/read-tool-list.ts")).readToolList(text),

    ...handCalls(host),
    ...workspaceApi(host),
  };

  const listTools: ToolSource = (scope) => Promise.resolve({ tools: availableTools(host, scope) });
  return { api, listTools };
}
