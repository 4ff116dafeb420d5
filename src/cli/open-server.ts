import { describeThrown, FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import type { RpcTraffic, ToolDefinition } from "../agent/tool.ts";
import { splitWords, type StdioCommand } from "../mcp/bridge.ts";
import type { ListFlaw } from "../mcp/mend-result.ts";
import type { StdioCatalog } from "../mcp/read-stdio-catalog.ts";
import { checkServerConfig, type ServerConfig } from "../mcp/server-config.ts";
import { UsageError } from "./command.ts";

/** For `parseArgs`. */
export const SERVER_OPTIONS = {
  mcp: { type: "string" },
  stdio: { type: "string" },
  "mcp-header": { type: "string", multiple: true },
} as const;

/** Their lines of a help text, without a final line break. */
export const SERVER_HELP = `  --mcp URL            an MCP server, such as http://127.0.0.1:3001/mcp
  --mcp-header LINE    a header for it, as "Name: value"; may be repeated
  --stdio COMMAND      an MCP server to start, such as "node server.js"`;

export interface ServerValues {
  mcp?: string;
  stdio?: string;
  "mcp-header"?: string[];
  /** Where a command has it: another variable that holds the model's key. */
  "key-env"?: string;
}

export interface ServerListing {
  /** A short plain name, made from the one that the server gives itself. */
  name: string;
  tools: ToolDefinition[];
  instructions?: string;
  leftOut: ListFlaw[];
  /** The entries of its tool list as they were sent, before any was mended or left out. */
  sent: unknown[];
}

/** The server could not be asked, which is no fault of the command line. The message may have several lines. */
export class ServerError extends Error {}

/**
 * Connects, lists and closes. No tool is called. Gives `undefined` if no server was named.
 * Throws a `UsageError` for a bad option, and otherwise a `ServerError`.
 */
export function readServer(values: ServerValues): Promise<ServerListing | undefined> {
  return listServer(values).catch((thrown: unknown) => {
    throw thrown instanceof UsageError ? thrown : new ServerError(describeThrown(thrown));
  });
}

async function listServer(values: ServerValues): Promise<ServerListing | undefined> {
  const { mcp, stdio, "mcp-header": headerLines = [] } = values;
  if (mcp !== undefined && stdio !== undefined) throw new UsageError("Give --mcp or --stdio, not both.");
  if (mcp === undefined && headerLines.length > 0) throw new UsageError("--mcp-header goes with --mcp.");

  let sent: unknown[] = [];
  const onTraffic = ({ message }: RpcTraffic) => {
    const { method, params, result } = objectOf(message);
    const { tools } = objectOf(result);
    if (method === "tools/list" && objectOf(params).cursor === undefined) sent = [];
    if (Array.isArray(tools)) for (const tool of tools) sent.push(tool);
  };
  let catalog: StdioCatalog;
  if (mcp !== undefined) catalog = await readOverHttp(serverAt(mcp, headerLines), onTraffic);
  else if (stdio !== undefined) catalog = await readOverStdio(programOf(stdio, values["key-env"]), onTraffic);
  else return undefined;

  const { definitionOfListed } = await import("../mcp/server-tools.ts");
  return {
    name: plainName(catalog.software?.name),
    tools: catalog.tools.map(definitionOfListed),
    instructions: catalog.instructions,
    leftOut: catalog.flaws,
    sent,
  };
}

async function readOverHttp(server: ServerConfig, onTraffic: (traffic: RpcTraffic) => void) {
  const { ServerConnection } = await import("../mcp/connection.ts");
  const connection = new ServerConnection(server, { onTraffic });
  const { catalog, failure } = await connection.refresh();
  await connection.close();
  if (catalog) return catalog;
  const error = new FailureError(failure!);
  if (failure?.detail) error.message += `\nIt said: ${failure.detail}`;
  throw error;
}

async function readOverStdio(program: StdioCommand, onTraffic: (traffic: RpcTraffic) => void) {
  const { readStdioCatalog } = await import("../mcp/read-stdio-catalog.ts");
  return readStdioCatalog(program, onTraffic);
}

function serverAt(url: string, headerLines: string[]): ServerConfig {
  const headers = headerLines.map((line) => {
    const [, name, value = ""] = /^\s*([\w-]+)\s*:(.*)$/s.exec(line) ?? [];
    // The line is not quoted, since it may be nothing but a credential.
    if (!name) throw new UsageError('--mcp-header takes "Name: value".');
    return [name, value.trim()] as const;
  });
  const name = (URL.canParse(url) && new URL(url).host) || "of --mcp";
  const server = { name, url, headers: Object.fromEntries(headers) };
  try {
    checkServerConfig(server);
  } catch (thrown) {
    throw new UsageError(describeThrown(thrown));
  }
  return server;
}

/** No shell reads the line. The program gets our environment, without the model's key. */
function programOf(line: string, keyVariable = ""): StdioCommand {
  const words = splitWords(line);
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [command, ...args] = start < 0 ? [] : words.slice(start);
  if (!command) throw new UsageError('--stdio takes a command, such as "node server.js".');
  if (args.some((word) => /^(?:&&|\|\|?)$/.test(word)))
    throw new UsageError(`--stdio starts one program, without a shell. For more, write --stdio "sh -c '…'".`);
  const {
    WIRELOUPE_API_KEY: _key,
    [keyVariable]: _otherKey,
    ...inherited
  } = process.env as Record<string, string>;
  const assigned = words.slice(0, start).map((word) => word.split(/=(.*)/s, 2) as [string, string]);
  return { command, args, env: { ...inherited, ...Object.fromEntries(assigned) } };
}

/** "mcp-servers/everything" gives "everything", and "secure-filesystem-server" gives "secure-filesystem". */
function plainName(given = ""): string {
  const last = given.slice(given.lastIndexOf("/") + 1).toLowerCase();
  const words = last.match(/[\p{L}\p{N}]+/gu)?.filter((word) => word !== "mcp" && word !== "server");
  return words?.join("-").slice(0, 40) || "server";
}
