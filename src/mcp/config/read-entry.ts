import { objectOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { type StdioCommand, splitWords } from "../bridge.ts";
import type { ServerConfig } from "../server-config.ts";
import { fillPlaceholders } from "./placeholders.ts";

export type ConfiguredServer = { name: string; enabled: boolean; timeoutMs?: number } & (
  | ({ kind: "remote" } & Pick<ServerConfig, "url" | "headers" | "oauthClient">)
  | { kind: "stdio"; launch: StdioCommand }
);

/** `serverUrl` is Windsurf's and `httpUrl` Gemini CLI's. The transport is negotiated, so `type` is not read. */
const URL_KEYS = ["url", "serverUrl", "httpUrl"];
/** Programs that only put a remote server on stdio. The page can reach that server itself. */
const REMOTE_WRAPPER = /(^|[/\\])mcp-remote(@[\w.-]+)?$/;
/** Cline counts its timeout in seconds, at most 3,600; Gemini CLI and Claude Code count milliseconds. */
const MAX_TIMEOUT_SECONDS = 3600;

export function isEntry(value: JsonObject): boolean {
  return [...URL_KEYS, "command"].some((key) => typeof value[key] === "string");
}

export function readEntry(name: string, outer: JsonObject): ConfiguredServer | undefined {
  // Zed once nested the program under `command`, and Cline nests everything under `transport`.
  const nested = [outer.transport, outer.command].find(isJsonObject);
  const entry: JsonObject = {
    ...outer,
    ...nested,
    ...(nested?.path !== undefined && { command: nested.path }),
  };
  const timeout = Number(entry.timeout);
  const common = {
    name,
    enabled: String(entry.disabled) !== "true" && String(entry.enabled) !== "false",
    ...(timeout > 0 && { timeoutMs: timeout <= MAX_TIMEOUT_SECONDS ? timeout * 1000 : timeout }),
  };

  const url = URL_KEYS.map((key) => textOf(entry[key])).find(Boolean);
  if (url)
    return { ...common, kind: "remote", url, headers: textsOf(entry.headers), ...oauthClientOf(entry) };

  const command = textOf(entry.command);
  if (!command) return undefined;
  const args = [entry.args ?? []].flat().map(String);
  const env = textsOf(entry.env);
  // Cursor accepts a whole command line as `command`. A path with spaces is not one.
  const isLine = entry.args === undefined && /^[\w.-]+ /.test(command);
  const [program = command, ...inline] = isLine ? splitWords(command) : [command];
  const launch = { command: program, args: [...inline, ...args], env, cwd: textOf(entry.cwd) };
  const remote = unwrapRemote(launch);
  return remote ? { ...common, kind: "remote", ...remote } : { ...common, kind: "stdio", launch };
}

/** `mcp-remote` fills `${NAME}` in a header from its own environment. */
function unwrapRemote({ command, args, env = {} }: StdioCommand) {
  const url = args.find((arg) => /^https?:\/\//.test(arg));
  if (!url || ![command, ...args].some((word) => REMOTE_WRAPPER.test(word))) return undefined;
  const headers = args
    .filter((_, index) => args[index - 1] === "--header")
    .map((header) =>
      fillPlaceholders(header, env)
        .split(/:(.*)/s, 2)
        .map((half) => half.trim()),
    );
  return { url, headers: Object.fromEntries(headers.map(([name = "", value = ""]) => [name, value])) };
}

/** Claude Code and Gemini CLI write `oauth.clientId`; Cursor writes `auth.CLIENT_ID`. */
function oauthClientOf({ oauth, auth }: JsonObject): Pick<ServerConfig, "oauthClient"> {
  const fields = textsOf(oauth ?? auth);
  const id = fields.clientId ?? fields.CLIENT_ID;
  return id ? { oauthClient: { id, secret: fields.clientSecret ?? fields.CLIENT_SECRET } } : {};
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

function textsOf(value: unknown): Record<string, string> {
  const entries = Object.entries(objectOf(value));
  return Object.fromEntries(
    entries.flatMap(([key, item]) => (typeof item === "object" ? [] : [[key, String(item as string)]])),
  );
}
