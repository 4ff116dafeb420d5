import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { readPort, runCommand } from "./command.ts";
import { servePage } from "./serve-site.ts";
import { DEFAULT_PORT } from "./site-headers.ts";

const USAGE = `Usage:
  wireloupe [--port N]              Serves the page on 127.0.0.1, on port ${DEFAULT_PORT} unless told. 0 takes a free one.
                                    The browser keeps each port's conversations apart.
  wireloupe record --upstream URL   Shows your own agent's traffic in the page, and records it.
  wireloupe replay FILE             Answers requests from a recording.
  wireloupe open FILE               Serves the page with a file imported.
  wireloupe eval FILE …             Runs a test suite against a model.
  wireloupe lint --mcp URL          Audits the tool definitions of a server or a file.
  wireloupe why FILE --expect TOOL  Finds out by experiment why a turn missed a tool.
  wireloupe improve FILE …          Looks for better tool descriptions, and judges them on a suite.
  wireloupe --version

Each command explains itself with --help.`;

const OPTIONS = { port: { type: "string", short: "p" }, version: { type: "boolean", short: "v" } } as const;

export function serveCommand(args: string[]): Promise<number> {
  return runCommand(USAGE, args, async () => {
    const { port, version } = parseArgs({ args, options: OPTIONS }).values;
    const choice = { ...readPort("--port", port, DEFAULT_PORT), orAnyFree: false };
    console.log(version ? packageVersion() : `Wireloupe is at ${await servePage(choice)}/`);
  });
}

function packageVersion(): string {
  const manifest = readFileSync(new URL("../../../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}
