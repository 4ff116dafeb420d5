import { bulletsFor, isCredentialName } from "../agent/masker.ts";
import type { Setup } from "../agent/settings.ts";
import { type ToolDefinition, toolKey } from "../agent/tool.ts";

export interface UsedServer {
  name: string;
  /** What its tools' switches were kept under. */
  key: string;
  /** As they were last offered. */
  tools: ToolDefinition[];
}

/** Shorter steps of a path and values of a query are words, such as `mcp` or `toolsets=repos`. */
const MAY_BE_KEY = 16;

/** The MCP servers whose own tools these setups offered. A user's tool that stands in for one does not count. */
export function usedServers(setups: Iterable<Setup>): UsedServer[] {
  const servers = new Map<string, UsedServer>();
  for (const { tools, settings } of setups) {
    const standIns = new Set(settings.userTools.map(toolKey));
    const offered = new Map<string, UsedServer>();
    for (const tool of tools) {
      const { server: name, serverKey } = tool;
      if (name === undefined || standIns.has(toolKey(tool))) continue;
      const key = serverKey ?? name;
      const server = offered.get(key) ?? { name, key, tools: [] };
      server.tools.push(tool);
      offered.set(key, server);
    }
    for (const [key, server] of offered) servers.set(key, server);
  }
  return [...servers.values()];
}

/** A server's address for others to read. Whatever might be a credential is masked, even if no key is known to be there. */
export function shareableAddress(address: string): string {
  const { origin, pathname, search } = new URL(address);
  const masked = (value: string, name = "") =>
    value.length >= MAY_BE_KEY || isCredentialName(name) ? bulletsFor(value) : value;
  const path = pathname.replace(/[^/]+/g, (step) => masked(step));
  const query = search.replace(
    /([?&](?:[^&=]{0,20}=)?)([^&]*)/g,
    (_, name: string, value: string) => name + masked(value, name),
  );
  return origin + path + query;
}

export function isMasked(address: string): boolean {
  return address.includes(bulletsFor(" "));
}
