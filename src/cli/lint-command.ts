import { stat } from "node:fs/promises";
import { parseArgs } from "node:util";
import { decodeText } from "../agent/decode-text.ts";
import { describeThrown, FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { readToolEntries } from "../tools/user/read-tool-list.ts";
import { UsageError } from "./command.ts";
import { lintListing, type Listing } from "./lint-listing.ts";
import { lintJson, lintReport } from "./lint-report.ts";
import { readServer, SERVER_HELP, SERVER_OPTIONS, ServerError, type ServerValues } from "./open-server.ts";
import { readEncoding, readNamedFile } from "./read-file.ts";
import { tell, tellLines } from "./terminal.ts";

const HELP = `Usage: wireloupe lint --mcp URL | --stdio COMMAND | FILE [options]

Audits tool definitions. It needs no model, and calls no tool.
FILE holds the result of an MCP tools/list, or an OpenAI or Anthropic list of tools.

${SERVER_HELP}
  --encoding NAME      of a file without a byte-order mark, such as gbk (default: utf-8)
  --json               prints only {"findings": [...]}
  -h, --help

Exit status: 0 no error found, 1 a finding is an error, 2 a bad option or file, 3 the server failed.
`;

const OPTIONS = {
  ...SERVER_OPTIONS,
  encoding: { type: "string" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

const EXIT = { done: 0, foundError: 1, badInput: 2, serverFailed: 3 };
const MAX_FILE_MB = 32;

/** `wireloupe lint`, given the arguments after that word. Gives the exit status. */
export async function lintCommand(args: string[]): Promise<number> {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    if (values.help) {
      process.stdout.write(HELP);
      return EXIT.done;
    }
    const sources = [...positionals, values.mcp, values.stdio].filter((source) => source !== undefined);
    if (sources.length !== 1)
      throw new UsageError('Give one of --mcp URL, --stdio "COMMAND" (in quotes) or a file.');
    const [file] = positionals;
    const listing = await (file === undefined
      ? listServer(values)
      : listFile(file, readEncoding(values.encoding)));
    const findings = lintListing(listing);
    process.stdout.write(values.json ? lintJson(findings) : lintReport(findings, listing.entries.length));
    return findings.some(({ severity }) => severity === "error") ? EXIT.foundError : EXIT.done;
  } catch (thrown) {
    tellLines(describeThrown(thrown));
    if (thrown instanceof ServerError) return EXIT.serverFailed;
    tell("See wireloupe lint --help.");
    return EXIT.badInput;
  }
}

async function listServer(values: ServerValues): Promise<Listing> {
  const server = await readServer(values);
  return { ...server, entries: server?.sent ?? [], isMcp: true };
}

async function listFile(path: string, encoding: string | undefined): Promise<Listing> {
  if (/^https?:\/\//.test(path)) throw new UsageError("Put --mcp before a server's address.");
  if ((await stat(path)).size > MAX_FILE_MB * 2 ** 20)
    throw new UsageError(`${path} is larger than ${MAX_FILE_MB} MB.`);
  const entries = await readNamedFile(path, (bytes) => readEntries(decodeText(bytes, { encoding })));
  return { entries, isMcp: entries.some((entry) => "inputSchema" in objectOf(entry)) };
}

function readEntries(text: string): unknown[] {
  try {
    return readToolEntries(text);
  } catch (thrown) {
    if (!(thrown instanceof FailureError)) throw thrown;
    // The reader's own remedy is for the page, where a list is pasted.
    throw new Error(
      `${thrown.failure.message} Give the whole of a tools/list result, or of a list of tools.`,
    );
  }
}
