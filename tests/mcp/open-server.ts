import type { Tool, ToolContext, ToolOutput } from "../../src/agent/tool.ts";
import { connectMcp, type McpOptions } from "../../src/library/connect-mcp.ts";
import { onCleanup } from "../support/cleanup.ts";

export function callTool(
  tools: Tool[],
  name: string,
  input: object = {},
  context: Partial<ToolContext> = {},
) {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) throw new Error(`There is no tool ${name}`);
  return tool.execute(input, context as ToolContext) as Promise<ToolOutput>;
}

/** Connects as a user of the library does. */
export async function openServer({ url }: { url: string }, options: Partial<McpOptions> = {}) {
  const server = await connectMcp({ name: "test", url, ...options });
  onCleanup(server.close);
  return {
    server,
    names: () => server.tools.map(({ name }) => name),
    call: (name: string, input?: object, context?: Partial<ToolContext>) =>
      callTool(server.tools, name, input, context),
  };
}
