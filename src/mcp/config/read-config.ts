import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { FailureError } from "../../agent/failure.ts";
import { stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { unlessThrown } from "../../agent/unless-thrown.ts";
import { fillPlaceholders, findPlaceholders, type Placeholder } from "./placeholders.ts";
import { isEntry, readEntry, type ConfiguredServer } from "./read-entry.ts";

export interface ImportedConfig {
  servers: ConfiguredServer[];
  /** Values that the config leaves to its client, such as `${env:TOKEN}`. */
  placeholders: Placeholder[];
  /** Entries with neither an address nor a command. */
  unreadable: string[];
}

/** Where each client keeps its servers. `*` stands for every key. */
const ROOTS: [clients: string, path: string[]][] = [
  ["Claude, Cursor, Cline, Windsurf, Gemini CLI", ["mcpServers"]],
  ["Claude Code, per project", ["projects", "*", "mcpServers"]],
  ["VS Code mcp.json", ["servers"]],
  ["VS Code settings.json", ["mcp", "servers"]],
  ["Zed", ["context_servers"]],
];

const MAX_LENGTH = 2_000_000;
const MAX_SERVERS = 200;

/** Reads another client's MCP settings. Approvals in them are ignored. Throws a `FailureError`. */
export function readConfig(text: string, values: Record<string, string> = {}): ImportedConfig {
  const root = parseLoosely(text);
  const groups = ROOTS.flatMap(([, path]) => objectsAt(root, path));
  // READMEs also show only the map of servers, or only one server's entry.
  const bare = isEntry(root) ? { [stringOf(root.name) ?? ""]: root } : root;
  const entries = (groups.length > 0 ? groups : [bare]).flatMap(Object.entries);
  const inputs = [root, ...objectsAt(root, ["mcp"])].flatMap(({ inputs }) => inputs);
  const read = entries.map(([name, entry]) => (isJsonObject(entry) && readEntry(name, entry)) || name);
  const servers = read.filter((outcome) => typeof outcome !== "string");
  if (servers.length === 0)
    throw wrongPart("mcp-config-empty", say`This config names no server with an address or a command.`);
  if (servers.length > MAX_SERVERS)
    throw new FailureError({
      code: "mcp-config-too-large",
      message: say`This config names more than ${MAX_SERVERS} servers.`,
      remedy: say`Paste only those that you want to try.`,
    });
  return {
    servers: fillPlaceholders(servers, values),
    placeholders: findPlaceholders(servers, inputs),
    unreadable: read.filter((outcome) => typeof outcome === "string"),
  };
}

function parseLoosely(pasted: string): JsonObject {
  if (pasted.length > MAX_LENGTH)
    throw wrongPart(
      "mcp-config-too-large",
      say`This config is longer than ${MAX_LENGTH / 1e6} million characters.`,
    );
  // Markdown fence lines are blanked rather than removed, so that errors name the right line.
  const text = pasted.replace(/^\uFEFF/, "").replace(/^[ \t]*```\w*[ \t]*$/gm, "");
  // Web pages indent with no-break spaces, and word processors curl every quote.
  const typed = (text.includes('"') ? text : text.replace(/[“”]/g, '"')).replace(
    /^[ \t\u00A0\u3000]+/gm,
    " ",
  );
  const source = /^\s*"/.test(typed) ? `{${typed}\n}` : typed;
  const errors: ParseError[] = [];
  // The parser recurses, so endless nesting overflows the stack.
  const root = unlessThrown((): unknown => parse(source, errors, { allowTrailingComma: true }));
  const [error] = errors;
  if (!error && isJsonObject(root)) return root;
  const line = source.slice(0, error?.offset ?? 0).split("\n").length;
  throw new FailureError({
    code: "mcp-config-not-json",
    message: say`This config is not a JSON object: reading stopped in line ${line}.`,
    remedy: say`Look for a missing quote, comma or brace there. Comments and trailing commas are fine.`,
    ...(error && { detail: printParseErrorCode(error.error) }),
  });
}

function wrongPart(code: string, message: string): FailureError {
  const remedy = say`Paste the part that begins with "mcpServers" or "servers".`;
  return new FailureError({ code, message, remedy });
}

function objectsAt(value: unknown, [step, ...rest]: string[]): JsonObject[] {
  if (!isJsonObject(value)) return [];
  if (step === undefined) return [value];
  return (step === "*" ? Object.values(value) : [value[step]]).flatMap((child) => objectsAt(child, rest));
}
