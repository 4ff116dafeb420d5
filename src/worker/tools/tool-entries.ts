import { FailureError } from "../../agent/failure.ts";
import { reworded } from "../../agent/reword.ts";
import { say } from "../../agent/say.ts";
import { definitionOf, settingKey, toolKey } from "../../agent/tool.ts";
import { knownFormat } from "../../protocols/catalogue.ts";
import { fileTools } from "../../tools/workspace/file-tools.ts";
import type { ToolScope } from "../conversations/workspace.ts";
import type { AvailableTool, Host } from "../host.ts";
import { loadMcp } from "../mcp/load.ts";
import { availableTools } from "./available-tools.ts";
import type { ToolEntry } from "./view.ts";

const CHOSEN = { ask: "yes", allow: "no" } as const;

/**
 * A conversation's tools, on or off, with their cost and the user's choices about approvals.
 * Those of MCP servers are listed apart, because that waits for the servers to connect.
 */
export async function listEntries(host: Host, id: string, place: "browser" | "mcp"): Promise<ToolEntry[]> {
  const scope = await scopeOf(host, id);
  const own = availableTools(host, scope);
  const ownKeys = new Set(own.map(({ tool }) => toolKey(tool)));
  const listed =
    place === "browser"
      ? own
      : (await servedTools(host, scope)).filter(({ tool }) => !ownKeys.has(toolKey(tool)));
  const [{ protocolFor }, { estimateTokens }, choices] = await Promise.all([
    import("../../protocols/index.ts"),
    import("../../agent/tokens.ts"),
    host.profile.approvals.entries().then((entries) => new Map(entries)),
  ]);

  const { tools: toolSettings } = scope.settings;
  const protocol = protocolFor(knownFormat(scope.settings));
  return listed.map(({ tool, source, onByDefault, asks, grantKey }) => {
    const key = toolKey(tool);
    const definition = definitionOf(tool);
    const choice = asks === "always" ? undefined : choices.get(grantKey);
    return {
      ...definition,
      key,
      source: source === "built-in" && fileTools.some(({ name }) => name === key) ? "workspace" : source,
      onByDefault,
      asks: choice ? CHOSEN[choice] : asks,
      tokens: estimateTokens(protocol.describeTool(reworded(definition, toolSettings[settingKey(tool)]))),
    };
  });
}

export async function setAsks(host: Host, id: string, key: string, asks: boolean): Promise<void> {
  const { grantKey } = await requireTool(host, await scopeOf(host, id), key);
  await host.profile.approvals.put(grantKey, asks ? "ask" : "allow");
}

export async function requireTool(host: Host, scope: ToolScope, key: string): Promise<AvailableTool> {
  const hasKey = ({ tool }: AvailableTool) => toolKey(tool) === key;
  const found = availableTools(host, scope).find(hasKey) ?? (await servedTools(host, scope)).find(hasKey);
  if (found) return found;
  throw new FailureError({
    code: "tool-not-found",
    message: say`The tool ${key} is no longer there.`,
    remedy: say`Check under Tools that its server is connected.`,
  });
}

export async function scopeOf({ conversations }: Host, conversationId: string): Promise<ToolScope> {
  return (await conversations.get(conversationId)).toolScope();
}

async function servedTools(host: Host, scope: ToolScope): Promise<AvailableTool[]> {
  return (await (await host.lazyFeature(loadMcp)).listTools(scope)).tools;
}
