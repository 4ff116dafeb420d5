import { FailureError } from "../../agent/failure.ts";
import type { JsonSchema } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { definitionOf, toolKey } from "../../agent/tool.ts";
import type { AvailableTool, Host, ToolScope } from "../host.ts";
import { availableTools } from "./available-tools.ts";
import type { ToolEntry } from "./view.ts";

/** Every tool of a conversation, on or off, with its cost and the user's choice about approvals. */
export async function listEntries(host: Host, id: string): Promise<ToolEntry[]> {
  const scope = await scopeOf(host, id);
  const [{ protocols }, { estimateTokens }, served, choices] = await Promise.all([
    import("../../protocols/index.ts"),
    import("../../agent/tokens.ts"),
    servedTools(host, scope),
    host.profile.approvals.entries().then((entries) => new Map(entries)),
  ]);
  const { protocol, tools: toolSettings } = scope.settings;
  const all = [...availableTools(host, scope), ...served];
  // Of two tools with one key, the first is the one that runs.
  const distinct = new Map(all.toReversed().map((available) => [toolKey(available.tool), available]));
  return all
    .filter((available) => distinct.get(toolKey(available.tool)) === available)
    .map(({ tool, source, onByDefault, asks, grantKey }) => {
      const key = toolKey(tool);
      const definition = definitionOf(tool);
      const description = toolSettings[key]?.description ?? tool.description;
      const choice = asks === "always" ? undefined : choices.get(grantKey);
      return {
        ...definition,
        key,
        source,
        onByDefault,
        asks: choice ? CHOSEN[choice] : asks,
        tokens: estimateTokens(protocols[protocol].describeTool({ ...definition, description })),
      };
    });
}

const CHOSEN = { ask: "yes", allow: "no" } as const;

/** What an approval shows besides the call. `script` is the code of a tool that a user wrote. */
export async function describeTool(
  host: Host,
  id: string,
  key: string,
): Promise<{ inputSchema: JsonSchema; script?: string }> {
  const { tool, source } = await requireTool(host, id, key);
  const { userTools } = (await scopeOf(host, id)).settings;
  const body = source === "user" ? userTools.find((other) => toolKey(other) === key)?.body : undefined;
  return { inputSchema: tool.inputSchema, script: body?.kind === "script" ? body.source : undefined };
}

export async function setAsks(host: Host, id: string, key: string, asks: boolean): Promise<void> {
  const { grantKey } = await requireTool(host, id, key);
  await host.profile.approvals.put(grantKey, asks ? "ask" : "allow");
}

export async function requireTool(host: Host, id: string, key: string): Promise<AvailableTool> {
  const scope = await scopeOf(host, id);
  const hasKey = ({ tool }: AvailableTool) => toolKey(tool) === key;
  const found = availableTools(host, scope).find(hasKey) ?? (await servedTools(host, scope)).find(hasKey);
  if (found) return found;
  throw new FailureError({
    code: "tool-not-found",
    message: say`The tool ${key} is no longer there.`,
    remedy: say`Check under Tools that its server is connected.`,
  });
}

async function scopeOf({ sessions }: Host, conversationId: string): Promise<ToolScope> {
  const { conversation, workspace } = await sessions.get(conversationId);
  return { conversationId, settings: conversation.settings, workspace };
}

async function servedTools(host: Host, scope: ToolScope): Promise<AvailableTool[]> {
  return (await (await host.feature("mcp")).listTools(scope)).tools;
}
