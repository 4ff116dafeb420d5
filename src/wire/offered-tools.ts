import type { ToolDefinition } from "../agent/tool.ts";
import type { TurnRecord } from "./turn-record.ts";

/** The tools on offer in a turn: from its setup, or else from its request. Empty also means unknown. */
export function offeredTools({ setup, sent }: TurnRecord): ToolDefinition[] {
  return (
    setup?.tools ??
    sent?.tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })) ??
    []
  );
}
