import { basename } from "node:path";
import { parseArgs } from "node:util";
import { decodeText } from "../agent/decode-text.ts";
import { isBackup } from "../formats/backup.ts";
import { importBlob } from "../formats/import-file.ts";
import { onlyFile, readPort, runCommand } from "./command.ts";
import { readEncoding, readNamedFile } from "./read-file.ts";
import { servePage } from "./serve-site.ts";
import { DEFAULT_PORT } from "./site-headers.ts";

const USAGE = `Usage: wireloupe open FILE [--port N] [--encoding NAME]

Serves the page on 127.0.0.1, and prints an address that opens it with the file imported.
The port is ${DEFAULT_PORT} unless told, or a free one if that is taken.
A file without a byte-order mark is read as UTF-8, unless --encoding names another, such as gbk.`;

export function openCommand(args: string[]): Promise<number> {
  return runCommand(USAGE, args, async () => {
    const { values, positionals } = parseArgs({
      args,
      options: { port: { type: "string" }, encoding: { type: "string" } },
      allowPositionals: true,
    });
    const [path, port] = [onlyFile(positionals), readPort("--port", values.port, DEFAULT_PORT)];
    const encoding = readEncoding(values.encoding);
    const content = await readNamedFile(path, async (bytes) => {
      // The page is given UTF-8, so that it need not ask again.
      const served = encoding ? Buffer.from(decodeText(bytes, { encoding, mayBeCut: true })) : bytes;
      const file = new Blob([served]);
      // A refusal belongs in the terminal, where the user is looking.
      if (!(await isBackup(file))) await importBlob(file);
      return served;
    });
    const origin = await servePage(port, { "/file": (response) => void response.end(content) });
    console.log(`Page: ${origin}/?open=${encodeURIComponent(basename(path))}`);
  });
}
