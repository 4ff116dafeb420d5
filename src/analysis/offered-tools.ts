import { checkForeignInput } from "../agent/check-foreign-input.ts";
import type { Mistake, ToolCallPart } from "../agent/message.ts";
import { findTool, type ToolDefinition } from "../agent/tool.ts";
import { nearestName } from "../protocols/mistakes.ts";
import { toolAliases } from "../protocols/tool-names.ts";
import { isForeign, type TurnRecord } from "./turn-record.ts";

/** The tools on offer in a turn: from its setup, or else from its request. Empty if neither is known. */
export function offeredTools({ setup, sent }: TurnRecord): ToolDefinition[] {
  if (setup) return setup.tools;
  return (
    sent?.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters,
    })) ?? []
  );
}

export function toolOf(turn: TurnRecord, call: ToolCallPart): ToolDefinition | undefined {
  const tools = offeredTools(turn);
  const tool = findTool(tools, call);
  return tool || call.server !== undefined ? tool : toolAliases(tools).toolOf(call.toolName);
}

export function nearestTool<Tool extends { name: string }>(tools: Tool[], name: string): Tool | undefined {
  const names = tools.map((tool) => tool.name);
  const nearest = nearestName(name, names);
  return tools.find((tool) => tool.name === nearest);
}

/** Why a call could not run. Another agent's call is checked now, if its request shows the schema. */
export function mistakeOf(turn: TurnRecord, call: ToolCallPart): Mistake | undefined {
  if (call.mistake || !isForeign(turn.message) || !turn.sent?.tools.length) return call.mistake;
  const tool = toolOf(turn, call);
  return tool && checkForeignInput(tool, call.input);
}
