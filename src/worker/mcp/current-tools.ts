import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { definitionOf } from "../../agent/tool.ts";
import type { ServerTools } from "../../evals/follow-server.ts";
import type { LiveServer } from "./live-server.ts";

/** Asks the server again. Unlike a chat's turn, it never makes do with an earlier list. */
export async function currentTools(server: LiveServer): Promise<ServerTools> {
  await server.settled();
  const { connection, stored } = server;
  if (!connection) throw switchedOff(stored.name);
  const { failure, catalog } = await connection.refresh({ reread: true });
  if (failure) throw new FailureError(failure);
  if (!catalog)
    throw new FailureError({
      code: "mcp-not-connected",
      message: say`The MCP server ${stored.name} has not listed its tools.`,
      remedy: say`Open its page, and connect or sign in.`,
    });
  const { serverTools } = await import("./sdk.ts");
  const tools = serverTools(connection).map((tool) => definitionOf({ ...tool, serverKey: stored.key }));
  return { name: stored.name, tools, instructions: catalog.instructions };
}

export function switchedOff(name: string): FailureError {
  return new FailureError({
    code: "mcp-switched-off",
    message: say`The MCP server ${name} is switched off.`,
    remedy: say`Switch it on under Tools.`,
  });
}
