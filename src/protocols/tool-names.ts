import { shortHash } from "../agent/id.ts";
import { toolKey, type ToolDefinition } from "../agent/tool.ts";

/** What OpenAI and Gemini both accept. */
const ACCEPTED = /^[A-Za-z_][A-Za-z0-9_-]{0,62}$/;

type Named = Pick<ToolDefinition, "name" | "server">;

export interface ToolAliases {
  /** Also for a tool that is no longer on offer. */
  aliasOf(tool: Named): string;
  toolOf(alias: string): ToolDefinition | undefined;
}

/**
 * Names that every provider accepts. A tool keeps its own, with `_` for a dot, unless that is refused
 * or shared. Then it gets a hash of itself, so the order of the other tools never changes an alias.
 */
export function toolAliases(tools: readonly ToolDefinition[]): ToolAliases {
  const plainName = (tool: Named) => tool.name.replaceAll(".", "_");
  const claims = new Map<string, Named[]>();
  for (const tool of tools) claims.set(plainName(tool), [...(claims.get(plainName(tool)) ?? []), tool]);

  const given = new Map(tools.map((tool) => [toolKey(tool), tool.renamed ?? tool.sentAs]));

  function aliasOf(tool: Named): string {
    const sentAs = given.get(toolKey(tool));
    if (sentAs !== undefined) return sentAs;
    const plain = plainName(tool);
    const comesFirst = tool.server === undefined && plain === tool.name;
    const shared = !comesFirst && claims.get(plain)?.some((other) => toolKey(other) !== toolKey(tool));
    if (!shared && ACCEPTED.test(plain)) return plain;
    const stem = (shared ? toolKey(tool) : tool.name).replace(/[^A-Za-z0-9_-]+/g, "_").slice(-54);
    return `${/^[A-Za-z_]/.test(stem) ? "" : "_"}${stem}_${shortHash(JSON.stringify([tool.server, tool.name]))}`;
  }

  const byAlias = new Map(tools.map((tool) => [aliasOf(tool), tool]));
  return { aliasOf, toolOf: (alias) => byAlias.get(alias) };
}
