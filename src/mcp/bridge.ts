import type { ServerConfig } from "./server-config.ts";

/** A program that speaks MCP on its standard input and output. */
export interface StdioCommand {
  command: string;
  args: string[];
  env?: Record<string, string>;
  cwd?: string;
}

/** Where a bridge listens, and the key that keeps other sites from using it. */
export interface BridgeAccess {
  port: number;
  key: string;
}

const KEY_HEADER = "X-API-Key";

/** The bridge that puts a command line behind HTTP, and the settings that reach it. */
export function bridgeTo(commandLine: string, { port, key }: BridgeAccess) {
  // Without `--host` and `--apiKey`, it would serve the whole network and every site.
  const options = `--host 127.0.0.1 --port ${port} --apiKey ${key} --corsAddAllowedHeader ${KEY_HEADER}`;
  const program = /^\w+=/.test(commandLine) ? `env ${commandLine}` : commandLine;
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    headers: { [KEY_HEADER]: key },
    startCommand: `npx -y mcp-proxy@6.7.19 ${options} -- ${program}`,
  };
}

/** For a POSIX shell. */
export function commandLineOf({ command, args, env = {}, cwd }: StdioCommand): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const inFolder = cwd ? ["sh", "-c", 'cd "$0" && exec "$@"', cwd] : [];
  return [...inFolder, ...(variables.length > 0 ? ["env", ...variables] : []), command, ...args]
    .map(quote)
    .join(" ");
}

/** The program that reaches a remote server from outside the browser, where CORS does not apply. */
export function relayOf({ url, headers = {} }: ServerConfig): StdioCommand {
  const transport = /\/sse\/?$/.test(new URL(url).pathname) ? "--sse" : "--streamableHttp";
  const headerArgs = Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]);
  return { command: "npx", args: ["-y", "supergateway@4.0.0", transport, url, ...headerArgs] };
}

/** The words of a command line, without their quotes. */
export function splitWords(line: string): string[] {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
