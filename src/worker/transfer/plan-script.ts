import { objectOf } from "../../agent/fields.ts";
import { textOf } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { definitionOf, type Tool, type ToolDefinition, toolKey } from "../../agent/tool.ts";
import type { ScriptPlan, ScriptServer, ScriptTool } from "../../formats/exporters/to-script.ts";
import { shareableAddress } from "../../formats/used-servers.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import { credentialStore } from "../endpoints/credentials.ts";
import type { AvailableTool, Host } from "../host.ts";
import { loadMcp } from "../mcp/load.ts";
import { serverStore } from "../mcp/server-store.ts";
import { planTurn } from "../runs/plan-turn.ts";
import { missingServers } from "./servers/missing-servers.ts";

/** Gathers what the conversation's next turn would run with. */
export async function planScript(host: Host, conversation: LoadedConversation): Promise<ScriptPlan> {
  const history = conversation.branch();
  const { plan, setup, available } = await planTurn(host, conversation.toolScope(), { history });
  const { tools: _switches, userTools, ...settings } = setup.settings;
  const tools = plan.tools.map((tool) =>
    scriptTool(
      tool,
      available.find((entry) => toolKey(entry.tool) === toolKey(tool)),
      userTools,
    ),
  );
  const { model } = settings;
  const credentials =
    model?.kind === "endpoint" ? await credentialStore(host.profile).get(model.baseUrl) : undefined;
  const { servers, caveats } = await serversFor(host, tools);
  for (const { name, state, isRecorded } of await missingServers(host, conversation))
    if (!isRecorded && state !== "different")
      caveats.push(say`The server ${name} is not connected, so its tools are left out.`);
  const question = history.find(({ role }) => role === "user");
  return {
    settings: { ...settings, requireCompletion: plan.settings.requireCompletion },
    headerNames: Object.keys(credentials?.headers ?? {}),
    servers,
    tools,
    question: (question && textOf(question)) || "Hello",
    caveats,
  };
}

function scriptTool(tool: Tool, entry: AvailableTool | undefined, userTools: UserTool[]): ScriptTool {
  const offered = definitionOf(tool);
  if (!entry) return { offered, kind: "output" };
  const listed = definitionOf(entry.tool);
  if (entry.source === "mcp")
    return { offered, kind: "mcp", listed, server: listed.server ?? readFrom(listed)[0] ?? "" };
  const written = entry.source === "user" && userTools.find((other) => toolKey(other) === toolKey(listed));
  return written ? { offered, ...written.body } : { offered, kind: "built-in" };
}

/** The servers of the tool that reads resources. */
function readFrom({ inputSchema }: ToolDefinition): string[] {
  const names = objectOf(objectOf(inputSchema.properties).server_name).enum;
  return Array.isArray(names) ? names.map(String) : [];
}

async function serversFor(host: Host, tools: ScriptTool[]) {
  const served = tools.filter((tool) => tool.kind === "mcp");
  const views = await (await host.lazyFeature(loadMcp)).api.check();
  const servers: ScriptServer[] = [];
  const caveats: string[] = [];
  for (const stored of await serverStore(host.profile).list()) {
    const { id, name, url, headers = {}, timeoutMs, handshakeOnly } = stored;
    if (!served.some(({ server }) => server === name)) continue;
    const isSignedIn = views.some((view) => view.id === id && view.isSignedIn);
    const headerNames = Object.keys({ ...headers, ...(isSignedIn && { Authorization: "" }) });
    servers.push({
      name,
      url: shareableAddress(url),
      headerNames,
      timeoutMs,
      handshakeOnly: handshakeOnly || undefined,
    });
    if (isSignedIn)
      caveats.push(
        say`The sign-in to ${name} stays in this browser, so the script needs a token of its own.`,
      );
    if (stored.startCommand)
      caveats.push(
        say`Start the bridge of ${name} first. The script needs the key that follows --apiKey in its command.`,
      );
  }
  const reader = served.find(({ listed }) => listed.server === undefined && readFrom(listed).length > 1);
  if (reader)
    caveats.push(say`In the script, ${reader.offered.name} reads only the resources of ${reader.server}.`);
  return { servers, caveats };
}
