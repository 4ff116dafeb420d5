import { say } from "../agent/say.ts";

/** How a tool differs from the one that a suite was written for. */
export interface Drift {
  tool: string;
  change: "added" | "removed" | "description" | "parameters";
}

/** A sentence for each kind of drift. */
export function describeDrift(drift: readonly Drift[]): string[] {
  const sentences: Record<Drift["change"], (tools: string) => string> = {
    removed: (tools) => say`Gone from the server: ${tools}.`,
    added: (tools) => say`New on the server: ${tools}.`,
    description: (tools) => say`With another description now: ${tools}.`,
    parameters: (tools) => say`With other parameters now: ${tools}.`,
  };
  return Object.entries(sentences).flatMap(([kind, sentence]) => {
    const tools = drift.filter(({ change }) => change === kind).map(({ tool }) => tool);
    return tools.length > 0 ? sentence(tools.join(", ")) : [];
  });
}
