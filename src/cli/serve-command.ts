import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { serveSite } from "./serve-site.ts";
import { DEFAULT_PORT } from "./site-headers.ts";

const USAGE = `Usage:
  wireloupe [--port N]    Serves the page on 127.0.0.1, on port ${DEFAULT_PORT} unless told. 0 takes a free one.
  wireloupe eval FILE …   Runs a test suite against a model. See wireloupe eval --help.
  wireloupe --version`;

const OPTIONS = {
  port: { type: "string", short: "p" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

/** Gives the exit status. A server that has started keeps the process alive after that. */
export async function serveCommand(args: string[]): Promise<number> {
  let options: ReturnType<typeof readOptions>;
  try {
    options = readOptions(args);
  } catch (thrown) {
    console.error(`${(thrown as Error).message}\n\n${USAGE}`);
    return 2;
  }
  if (options.help || options.version) {
    console.log(options.help ? USAGE : packageVersion());
    return 0;
  }
  try {
    const server = await serveSite(fileURLToPath(new URL("../../app", import.meta.url)), options.port);
    console.log(`Wireloupe is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    return 0;
  } catch (thrown) {
    console.error(explain(thrown as NodeJS.ErrnoException, options.port));
    return 1;
  }
}

function readOptions(args: string[]) {
  const { port = String(DEFAULT_PORT), ...flags } = parseArgs({ args, options: OPTIONS }).values;
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new Error(`--port takes a number from 0 to 65535, not "${port}".`);
  return { ...flags, port: Number(port) };
}

function packageVersion(): string {
  const manifest = readFileSync(new URL("../../../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

function explain({ code, message }: NodeJS.ErrnoException, port: number): string {
  switch (code) {
    case "EADDRINUSE":
      return `Port ${port} is in use. Stop what holds it, or pass another with --port. The browser keeps each port's conversations apart.`;
    case "EACCES":
      return `This user may not listen on port ${port}. Pass one above 1023 with --port.`;
    case "ENOENT":
      return "The page has not been built. Run npm run build in the package's folder.";
    default:
      return `The page could not be served: ${message}`;
  }
}
