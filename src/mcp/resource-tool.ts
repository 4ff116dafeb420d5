import { ToolOutput, type Tool } from "../agent/tool.ts";
import type { Elicit } from "./call.ts";
import type { ServerConnection } from "./connection.ts";
import { blocksOf } from "./content.ts";
import { runAsTool } from "./server-tools.ts";

const MAX_LISTED = 20;
const MAX_DESCRIPTION = 100;

/** The tool through which a model reads resources, or nothing when none of the servers has any. */
export function resourceTool(connections: readonly ServerConnection[], elicit?: Elicit): Tool | undefined {
  const readable = connections.filter((connection) => entriesOf(connection).length > 0);
  const names = readable.map(({ server }) => server.name);
  if (names.length === 0) return undefined;
  return {
    name: "access_mcp_resource",
    description: ["Reads a resource from an MCP server.", ...readable.map(listing)].join("\n"),
    inputSchema: {
      type: "object",
      properties: {
        server_name: { type: "string", enum: names },
        uri: {
          type: "string",
          description: "A listed URI, a template with its {variables} filled in, or a link from a result.",
        },
      },
      required: names.length > 1 ? ["server_name", "uri"] : ["uri"],
    },
    readOnly: true,
    timeoutMs: Infinity,
    execute(input, context) {
      const { server_name: name = names[0], uri } = input as { server_name?: string; uri: string };
      const connection = readable.find(({ server }) => server.name === name);
      if (!connection)
        return new ToolOutput(`The servers with resources are: ${names.join(", ")}.`, { isError: true });
      return runAsTool(
        connection,
        async (client, callTag, options) => ({
          content: blocksOf(
            await client.readResource({ ...callTag, uri }, { ...options, cacheMode: "bypass" }),
          ),
        }),
        context,
        elicit,
      );
    },
  };
}

function entriesOf({
  state: { catalog },
}: ServerConnection): { uri: string; name: string; description?: string }[] {
  const templates = catalog?.templates.map((template) => ({ ...template, uri: template.uriTemplate }));
  return [...(templates ?? []), ...(catalog?.resources ?? [])];
}

function listing(connection: ServerConnection): string {
  const entries = entriesOf(connection);
  const lines = entries
    .slice(0, MAX_LISTED)
    .map(
      ({ uri, name, description = name }) =>
        `- ${uri}: ${description.replace(/\s+/g, " ").slice(0, MAX_DESCRIPTION)}`,
    );
  if (entries.length > MAX_LISTED) lines.push(`- and ${entries.length - MAX_LISTED} more`);
  return [`On ${connection.server.name}:`, ...lines].join("\n");
}
