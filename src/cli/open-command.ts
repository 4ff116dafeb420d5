import { basename } from "node:path";
import { parseArgs } from "node:util";
import { isBackup } from "../formats/backup.ts";
import { importText } from "../formats/import-text.ts";
import { onlyFile, readPort, runCommand } from "./command.ts";
import { readNamedFile } from "./read-file.ts";
import { servePage } from "./serve-site.ts";
import { DEFAULT_PORT } from "./site-headers.ts";

const USAGE = `Usage: wireloupe open FILE [--port N]

Serves the page on 127.0.0.1, and prints an address that opens it with the file imported.
The port is ${DEFAULT_PORT} unless told, or a free one if that is taken.`;

export function openCommand(args: string[]): Promise<number> {
  return runCommand(USAGE, args, async () => {
    const { values, positionals } = parseArgs({
      args,
      options: { port: { type: "string" } },
      allowPositionals: true,
    });
    const [path, port] = [onlyFile(positionals), readPort("--port", values.port, DEFAULT_PORT)];
    const content = await readNamedFile(path, async (bytes) => {
      // A refusal belongs in the terminal, where the user is looking.
      if (!(await isBackup(new Blob([bytes])))) importText(bytes);
      return bytes;
    });
    const origin = await servePage(port, { "/file": (response) => void response.end(content) });
    console.log(`Page: ${origin}/?open=${encodeURIComponent(basename(path))}`);
  });
}
