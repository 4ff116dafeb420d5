import { specTypeSchemas } from "@modelcontextprotocol/client";
import { objectOf, stringOf } from "../agent/fields.ts";
import { isTooDeep, type JsonObject, type JsonSchema } from "../agent/json.ts";
import type { ToolDefinition } from "../agent/tool.ts";
import { type AuditFinding, auditTools } from "../analysis/audit/index.ts";
import { gravestFirst } from "../analysis/severity.ts";
import { whyWithheld } from "../mcp/catalog.ts";
import { type ListFlaw, problemOf } from "../mcp/mend-result.ts";
import { withoutNulls } from "../mcp/without-nulls.ts";
import { isNamed, schemaOfEntry } from "../tools/user/read-tool-list.ts";

/** A list of tools as its author wrote it. */
export interface Listing {
  entries: unknown[];
  /** MCP asks more of an entry than a provider's API does. */
  isMcp: boolean;
  leftOut?: ListFlaw[];
  instructions?: string;
}

type Entry = JsonObject & { name: string };

const RULES_FOR_INSTRUCTIONS = ["hidden-instruction", "invisible-characters"];

/** The audit of every entry, also of those that a client would leave out, and why it would. */
export function lintListing({ entries, isMcp, leftOut = [], instructions = "" }: Listing): AuditFinding[] {
  const findings = auditTools(
    entries
      .filter(isNamed)
      .filter((entry) => !isHosted(entry))
      .map(definitionOf),
  );
  const broken = new Set(
    findings
      .filter(({ rule }) => rule === "invalid-schema" || rule === "duplicate-name")
      .map(({ tool }) => tool),
  );
  const refusals = new Map(leftOut.map(({ name, problem }) => [name, problem]));
  const malformed = entries.flatMap((entry, index) => {
    if (isHosted(entry)) return [];
    if (!isNamed(entry))
      return malformation(`#${index + 1}`, "error", "The entry has no name.", 'Give it a "name".');
    return isMcp && !broken.has(entry.name) ? (checkAsMcp(entry, refusals.get(entry.name)) ?? []) : [];
  });
  const inInstructions = auditTools([{ name: "(instructions)", description: instructions, inputSchema: {} }])
    .filter(({ rule }) => RULES_FOR_INSTRUCTIONS.includes(rule))
    .map(({ at, ...finding }) => ({ ...finding, at: at && { ...at, path: "instructions" } }));
  return gravestFirst([...inInstructions, ...malformed, ...findings]);
}

/** One that the provider runs itself, such as `{"type": "web_search"}`. */
function isHosted(entry: unknown): boolean {
  const { type, description, parameters, inputSchema, input_schema } = objectOf(entry);
  return (
    typeof type === "string" &&
    type !== "function" &&
    !(description ?? parameters ?? inputSchema ?? input_schema)
  );
}

const mended = (entry: Entry) => (isTooDeep(entry) ? entry : withoutNulls(entry));

function definitionOf(entry: Entry): ToolDefinition {
  return {
    name: entry.name,
    description: stringOf(entry.description) ?? "",
    // The audit takes any JSON for a schema, and says so if it is none.
    inputSchema: schemaOfEntry(mended(entry)) as JsonSchema,
    readOnly: objectOf(entry.annotations).readOnlyHint === true,
  };
}

function checkAsMcp(entry: Entry, refusal: string | undefined): AuditFinding | undefined {
  if (objectOf(entry.inputSchema).type !== "object")
    return malformation(
      entry.name,
      "error",
      "MCP requires an inputSchema of type object. Clients leave the tool out, or refuse the whole list.",
      'Write "inputSchema": {"type": "object", "properties": {…}}.',
    );
  const isWithheldOnPurpose = refusal === whyWithheld(entry as JsonObject);
  const problem =
    problemOf(specTypeSchemas.Tool, mended(entry)) ?? (isWithheldOnPurpose ? undefined : refusal);
  if (problem)
    return malformation(
      entry.name,
      "error",
      `Clients leave the tool out (${problem}).`,
      "Correct that field, or omit it.",
    );
  const nullField = problemOf(specTypeSchemas.Tool, entry)?.split(":")[0];
  if (!nullField) return undefined;
  return malformation(
    entry.name,
    "warning",
    `${nullField} is null, for which the official TypeScript client refuses the whole list.`,
    "Omit a field that is not set.",
  );
}

function malformation(
  tool: string,
  severity: AuditFinding["severity"],
  message: string,
  remedy: string,
): AuditFinding {
  return { rule: "malformed-tool", tool, severity, message, remedy };
}
