import { type ParseError, parse } from "jsonc-parser";
import type { JsonSchema } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { MAX_SCHEMA_DEPTH, schemaProblem } from "../../agent/schema-problem.ts";

/** A user's tool as it stands in the editor. */
export interface ToolDraft extends Pick<UserTool, "name" | "description" | "readOnly" | "body"> {
  schemaText: string;
}

export type DraftProblems = Partial<Record<"name" | "schema" | "script", string>>;

export const MAX_DEFINITION_CHARACTERS = 1_000_000;
const MAX_NAME_CHARACTERS = 128;

/** Names that providers refuse are allowed, since protocols give them aliases. */
export function nameProblem(name: string): string | undefined {
  if (name !== "" && name.length <= MAX_NAME_CHARACTERS && !/[\s<>]/.test(name)) return undefined;
  return say`A name has 1 to ${MAX_NAME_CHARACTERS} characters, and no spaces or angle brackets.`;
}

/** Gives `tool` only when the name and the schema are valid. The script is checked later, by the sandbox. */
export function readDraft(
  { schemaText, ...draft }: ToolDraft,
  takenNames: readonly string[],
): { tool?: UserTool; problems: DraftProblems } {
  const name = draft.name.trim();
  const read = readSchema(schemaText);
  const problems = {
    name: takenNames.includes(name) ? say`You already have a tool called ${name}.` : nameProblem(name),
    schema: "problem" in read ? read.problem : undefined,
  };
  if (problems.name || "problem" in read) return { problems };
  return { tool: { ...draft, name, inputSchema: read.schema }, problems };
}

function readSchema(text: string): { schema: JsonSchema } | { problem: string } {
  if (text.trim() === "") return { schema: { type: "object", properties: {} } };
  if (text.length > MAX_DEFINITION_CHARACTERS)
    return { problem: say`The text is longer than ${MAX_DEFINITION_CHARACTERS} characters.` };
  const errors: ParseError[] = [];
  let schema: unknown;
  try {
    schema = parse(text, errors, { allowTrailingComma: true });
  } catch {
    // The parser reports every other fault in `errors`, but runs out of stack.
    return { problem: say`The schema is nested more than ${MAX_SCHEMA_DEPTH} levels deep.` };
  }
  if (errors[0]) {
    const lines = text.slice(0, errors[0].offset).split("\n");
    return {
      problem: say`This stops being JSON at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`,
    };
  }
  const problem = schemaProblem(schema);
  return problem ? { problem } : { schema: { type: "object", ...(schema as JsonSchema) } };
}
