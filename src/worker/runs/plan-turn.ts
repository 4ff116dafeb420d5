import { FailureError } from "../../agent/failure.ts";
import { withoutUndefined } from "../../agent/json.ts";
import type { Message } from "../../agent/message.ts";
import type { Model } from "../../agent/model.ts";
import { reworded } from "../../agent/reword.ts";
import { say } from "../../agent/say.ts";
import type { ModelChoice, Settings, Setup } from "../../agent/settings.ts";
import { definitionOf, settingKey, toolKey } from "../../agent/tool.ts";
import type { TurnPlan } from "../../agent/turn-plan.ts";
import type { RequestWriter } from "../../apis/adjust.ts";
import type { ByHandAsk, HandReply } from "../../models/by-hand/hand-reply.ts";
import { protocolFor } from "../../protocols/index.ts";
import { contentId } from "../../wire/content-id.ts";
import type { ToolScope } from "../conversations/workspace.ts";
import type { AvailableTool, Host } from "../host.ts";
import { loadMcp } from "../mcp/load.ts";
import { outputTool } from "./output-tool.ts";

export const loadEndpoints = () => import("../endpoints/feature.ts");
export const loadLocal = () => import("../local/feature.ts");
const loadTools = () => import("../tools/feature.ts");

declare module "../pending.ts" {
  interface PendingKinds {
    reply: { request: ByHandAsk; answer: HandReply };
  }
}

export interface PlannedTurn {
  plan: TurnPlan;
  /** Not yet stored. */
  setup: Setup;
  /** Every tool that exists, offered or not. */
  available: AvailableTool[];
  /** What writes the request, where that follows another agent's. */
  writer?: RequestWriter;
}

interface PlanOptions {
  /** The branch that the turn goes on from. */
  history: readonly Message[];
  /** The turn that it is an alternative to. */
  turnId?: string;
  /** In place of the model of the settings. */
  standIn?: Model;
}

export function requireModel({ model }: Settings): ModelChoice {
  if (model) return model;
  throw new FailureError({
    code: "no-model",
    message: say`No model has been chosen.`,
    remedy: say`Choose a model, then send the message again.`,
  });
}

/** It sends nothing and loads no weights until it streams. */
export async function createModel(host: Host, choice: ModelChoice, conversationId?: string): Promise<Model> {
  switch (choice.kind) {
    case "endpoint":
      return (await host.lazyFeature(loadEndpoints)).createModel(choice);
    case "web-llm":
    case "gguf":
      return (await host.lazyFeature(loadLocal)).createModel(choice);
    case "by-hand": {
      const { createHandModel } = await import("../../models/by-hand/hand-model.ts");
      return createHandModel((question, signal) => host.ask("reply", question, { conversationId, signal }));
    }
  }
}

/** The tools of all sources. One of the user's hides a server's of the same name, as in an imported capture. */
export async function listTools(host: Host, scope: ToolScope) {
  const [own, served] = await Promise.all([
    host.lazyFeature(loadTools).then((source) => source.listTools(scope)),
    host.lazyFeature(loadMcp).then((source) => source.listTools(scope)),
  ]);
  const taken = new Set(
    own.tools.filter((entry) => isOn(entry, scope.settings)).map(({ tool }) => toolKey(tool)),
  );
  return {
    available: [...own.tools, ...served.tools.filter(({ tool }) => !taken.has(toolKey(tool)))],
    serverInstructions: served.serverInstructions ?? {},
  };
}

/** What the next turn would run with. It sends nothing to a model and stores nothing. */
export async function planTurn(host: Host, scope: ToolScope, options: PlanOptions): Promise<PlannedTurn> {
  const { standIn } = options;
  const [chosen, { available: listed, serverInstructions: allInstructions }, foreign] = await Promise.all([
    standIn ?? createModel(host, requireModel(scope.settings), scope.conversationId),
    listTools(host, scope),
    scope.isForeign ? planForeign(host, scope, options) : undefined,
  ]);
  const { settings } = foreign ?? scope;
  const available = foreign?.tools(listed) ?? listed;
  const endpoint = !standIn && settings.model?.kind === "endpoint" ? settings.model : undefined;
  const writer = endpoint && foreign?.writerFor(endpoint, chosen.identity);
  const model = writer ? await (await host.lazyFeature(loadEndpoints)).createModel(endpoint, writer) : chosen;

  const verdicts = available.map((entry) => ({ tool: entry.tool, reason: whyWithheld(entry, settings) }));
  const withheld = verdicts.flatMap(({ tool: { name, server, serverKey }, reason }) =>
    reason ? [withoutUndefined({ name, server, serverKey, reason })] : [],
  );
  const tools = verdicts.flatMap(({ tool, reason }) =>
    reason ? [] : reworded(tool, settings.tools[settingKey(tool)]),
  );
  if (settings.outputSchema) tools.push(outputTool(settings.outputSchema));
  const instructions = Object.entries(allInstructions).filter(([server]) =>
    tools.some((tool) => tool.server === server),
  );
  const serverInstructions = Object.fromEntries(instructions);

  const setup = setupOf({
    settings,
    tools: tools.map(definitionOf),
    ...(withheld.length > 0 && { withheld }),
    ...(instructions.length > 0 && { serverInstructions }),
  });
  const requireCompletion = settings.requireCompletion || settings.outputSchema !== undefined;
  const plan: TurnPlan = {
    model,
    protocol: protocolFor(settings),
    tools,
    settings: { ...settings, requireCompletion },
    serverInstructions,
    setupId: setup.id,
    isSettled: writer !== undefined && foreign?.isSameTurn,
  };
  return { plan, setup, available, writer };
}

async function planForeign(host: Host, scope: ToolScope, { history, turnId }: PlanOptions) {
  const { foreignTurn } = await import("./foreign/foreign-turn.ts");
  return foreignTurn(await host.conversations.get(scope.conversationId), scope.settings, history, turnId);
}

export function setupOf(record: Omit<Setup, "id">): Setup {
  return { id: contentId(JSON.stringify(record)), ...record };
}

export function isOn({ tool, onByDefault }: AvailableTool, settings: Settings): boolean {
  return settings.tools[settingKey(tool)]?.enabled ?? onByDefault;
}

export function whyWithheld(
  entry: AvailableTool,
  settings: Settings,
): "switched-off" | "plan-mode" | undefined {
  if (!isOn(entry, settings)) return "switched-off";
  return settings.mode === "plan" && !entry.tool.readOnly ? "plan-mode" : undefined;
}
