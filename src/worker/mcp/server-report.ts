import { estimateTokens, IMAGE_TOKENS } from "../../agent/tokens.ts";
import { diffText } from "../../analysis/text-diff.ts";
import type { Catalog } from "../../mcp/catalog.ts";
import type { AttachedPart } from "../../mcp/content.ts";
import { describeNativeTool } from "../../protocols/native/encode.ts";
import type { History } from "./catalog-history.ts";
import type { CatalogChanges, CatalogCost } from "./view.ts";

export function costOf({ tools, resources, templates, prompts, instructions = "" }: Catalog): CatalogCost {
  const listed = (id: string, { name, description }: { name: string; description?: string }, rest: object) =>
    [id, estimateTokens(JSON.stringify({ name, description, ...rest }))] as const;
  return {
    tools: new Map(
      tools.map(({ name, title = "", description = title, inputSchema }) => [
        name,
        estimateTokens(describeNativeTool({ name, description, inputSchema })),
      ]),
    ),
    offers: new Map([
      ...prompts.map((it) => listed(`prompt ${it.name}`, it, { arguments: it.arguments })),
      ...templates.map((it) => listed(`template ${it.uriTemplate}`, it, { uri: it.uriTemplate })),
      ...resources.map((it) => listed(`resource ${it.uri}`, it, { uri: it.uri })),
    ]),
    instructions: estimateTokens(instructions),
  };
}

export function tokensOf(parts: AttachedPart[]): number {
  return parts.reduce(
    (sum, part) => sum + (part.type === "image" ? IMAGE_TOKENS : estimateTokens(part.text)),
    0,
  );
}

export function changesOf({ firstReadAt, revisions }: History): CatalogChanges {
  return {
    firstReadAt,
    revisions: revisions.map(({ since, at, edits }) => ({
      since,
      at,
      changes: edits.map(({ label, before, after }) => ({
        kind: before === undefined ? "added" : after === undefined ? "removed" : "changed",
        label,
        lines: diffText(before ?? "", after ?? ""),
      })),
    })),
  };
}
