import { shellQuote } from "../agent/shell-quote.ts";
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
  // Without `--host` and `--apiKey`, it would serve the whole network and every site. It has to allow any
  // header, since each argument that a tool marks with `x-mcp-header` travels in one of its own.
  const options = `--host 127.0.0.1 --port ${port} --apiKey ${key} --corsAddAllowedHeader "*"`;
  const program = arrivesWhole(commandLine) ? commandLine : `sh -c ${quote(commandLine)}`;
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    headers: { [KEY_HEADER]: key },
    commandLine,
    startCommand: `npx -y mcp-proxy@6.7.19 ${options} -- ${program}`,
  };
}

/**
 * Whether a line can simply follow the bridge's own words, which works in any shell. Otherwise the user's
 * shell would end the bridge's command at an operator, or mcp-proxy would turn `3.10` into the number 3.1.
 */
function arrivesWhole(commandLine: string): boolean {
  const isRewritten = (word: string) =>
    word !== "" && !Number.isNaN(Number(word)) && `${Number(word)}` !== word;
  return !/^\w+=|[;&|<>()\n]/.test(commandLine) && !splitWords(commandLine).some(isRewritten);
}

/** For a POSIX shell. A folder or a program may start with `~`. */
export function commandLineOf({ command, args, env = {}, cwd }: StdioCommand): string {
  const variables = Object.entries(env).map(([name, value]) => quote(`${name}=${value}`));
  const words = [
    ...(variables.length > 0 ? ["env", ...variables] : []),
    quotePath(command),
    ...args.map(quote),
  ];
  return [...(cwd ? ["cd", quotePath(cwd), "&&"] : []), ...words].join(" ");
}

/** The program that reaches a remote server from outside the browser, where CORS does not apply. */
export function relayOf({ url, headers = {} }: ServerConfig): StdioCommand {
  const transport = /\/sse\/?$/.test(new URL(url).pathname) ? "--sse" : "--streamableHttp";
  const headerArgs = Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]);
  return { command: "npx", args: ["-y", "supergateway@4.0.0", transport, url, ...headerArgs] };
}

/** The words of a command line, without their quotes. A backslash stays, as in a Windows path, unless `quote` wrote it. */
export function splitWords(line: string): string[] {
  return (line.match(/(?:\\'|"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/\\(')|"([^"]*)"|'([^']*)'/g, "$1$2$3"),
  );
}

function quotePath(path: string): string {
  const [, home = "", rest = ""] = /^(~(?:\/|$))?(.*)$/s.exec(path) ?? [];
  return home + (rest && quote(rest));
}

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word);
}
