import { FailureError } from "../agent/failure.ts";
import type { Tool } from "../agent/tool.ts";
import type { Elicit } from "../mcp/call.ts";
import type { ServerConfig } from "../mcp/server-config.ts";

export interface McpOptions extends Omit<ServerConfig, "oauthClient"> {
  /** Answers the server's questions. Without it, the server is told that it cannot ask any. */
  elicit?: Elicit;
}

export interface McpServer {
  /** As of the server's latest list. */
  readonly tools: Tool[];
  /** What the server wants models to know. */
  readonly instructions: string | undefined;
  /** The tools, resources and prompts that the server lists but that cannot be used, each with the reason. */
  readonly leftOut: { name: string; problem: string }[];
  close(): Promise<void>;
}

/** Connects to an MCP server over HTTP. Rejects with an error that names the cause and the remedy. */
export async function connectMcp({ elicit, ...server }: McpOptions): Promise<McpServer> {
  const [{ ServerConnection }, { resourceTool, serverTools }] = await Promise.all([
    import("../mcp/connection.ts"),
    import("../mcp/server-tools.ts"),
  ]);
  const connection = new ServerConnection(server, { canElicit: elicit !== undefined });
  const { failure } = await connection.refresh();
  if (failure) {
    await connection.close();
    // "Answered with error -32600" explains nothing without the server's own words.
    const words = failure.code === "mcp-error" && failure.detail ? ` (${failure.detail})` : "";
    throw new FailureError({ ...failure, message: failure.message + words });
  }
  return {
    get tools() {
      const reader = resourceTool([connection], elicit);
      // The resource tool gets the server's name, so that those of several servers do not clash in one agent.
      const tools = [
        ...serverTools(connection, elicit),
        ...(reader ? [{ ...reader, server: server.name }] : []),
      ];
      const serverInstructions = connection.state.catalog?.instructions;
      return serverInstructions ? tools.map((tool) => ({ ...tool, serverInstructions })) : tools;
    },
    get instructions() {
      return connection.state.catalog?.instructions;
    },
    get leftOut() {
      return connection.state.catalog?.flaws ?? [];
    },
    close: () => connection.close(),
  };
}
