import { addressSpaceOf } from "../../net/address-space.ts";

/** Words that say nothing about which server it is. */
const FILLER =
  /^(mcp|api|www|server|sse|npx|uvx?|run|node|python3?|docker|env|cd|export|index|main|dist|build|latest|v?\d+|[cm]?[jt]s|py)$/i;

/** A name for a server that was given none: `mcp.linear.app` is `linear`, and port 3001 here `local-3001`. */
export function nameFromUrl(url: string): string {
  if (!URL.canParse(url)) return "server";
  const { hostname, port } = new URL(url);
  if (addressSpaceOf({ hostname }) === "loopback" || /^[\d[]/.test(hostname))
    return port ? `local-${port}` : "local";
  return hostname.split(".").find((label) => label && !FILLER.test(label)) ?? "server";
}

/** `npx -y @scope/server-memory` is `memory`. */
export function nameFromCommand(commandLine: string): string {
  // The program comes last, after a `cd` or an `export`, whose folder is only the second choice.
  const names = commandLine
    .split(/&&|;/)
    .reverse()
    .join(" ")
    .split(/\s+/)
    .filter((word) => !/^-|=/.test(word))
    .map((word) => (word.split(/[/\\]/).at(-1) ?? "").split(/[^\p{L}\d]+/u))
    .map((words) => words.filter((word) => word && !FILLER.test(word)).join("-"));
  return names.find(Boolean) ?? "server";
}

/** A slash would blur `server/tool`, and angle brackets the XML protocol. */
export function uniqueName(wanted: string, taken: readonly string[]): string {
  const base = wanted.trim().replace(/[/<>\n]+/g, "-");
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}-${count}`;
  return name;
}
