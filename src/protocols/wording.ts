import { type Message, partsOf } from "../agent/message.ts";
import type { Prompt } from "../agent/protocol.ts";

export const PLAN_MODE =
  "You are in Plan mode: look into the task with read-only tools and propose a plan. Change nothing until the user switches to Act mode.";

export function serverInstructions(prompt: Prompt): string[] {
  return Object.entries(prompt.serverInstructions ?? {})
    .filter(([, text]) => text.trim())
    .map(([server, text]) => `Instructions from the MCP server "${server}":\n${text.trim()}`);
}

export const TIME_UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function resumptionText(idleMs: number): string {
  const [unit, size] = TIME_UNITS.find(([, ms]) => idleMs >= ms) ?? [];
  const count = size ? Math.floor(idleMs / size) : 0;
  const when = unit ? `${count} ${unit}${count === 1 ? "" : "s"} ago` : "just now";
  return `[TASK RESUMPTION] The work stopped ${when}, and things may have changed since. Treat a call that has no result as failed.`;
}

export function attachedFiles(message: Pick<Message, "content">): string[] {
  return partsOf(message, "file").map(
    ({ name, text }) => `<file_content path=${JSON.stringify(name)}>\n${text}\n</file_content>`,
  );
}
