// A server on standard input and output whose list of tools never comes whole, in the way that its argument names.
import { once } from "node:events";
import { createInterface } from "node:readline";

const MEGABYTE = "x".repeat(1e6);
const lineOf = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const write = async (text) => process.stdout.write(text) || once(process.stdout, "drain");
const page = (id, more) => write(lineOf({ id, result: { tools: [], nextCursor: `after ${id}`, ...more } }));

async function repeat(text) {
  for (;;) await write(text);
}

const LISTS = {
  line: () => repeat(MEGABYTE),
  log: () => repeat(lineOf({ method: "notifications/message", params: { level: "info", data: "Busy" } })),
  "null-id": () => write(lineOf({ id: null, error: { code: -32603, message: "The database is locked" } })),
  "wrong-id": () => page(999),
  pages: (id) => page(id),
  "large-pages": (id) => page(id, { padding: MEGABYTE }),
};
const GREETING = {
  protocolVersion: "2025-11-25",
  capabilities: { tools: {} },
  serverInfo: { name: "endless", version: "1" },
};

createInterface(process.stdin).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (method === "initialize") void write(lineOf({ id, result: GREETING }));
  if (method === "tools/list") void LISTS[process.argv[2]](id);
});
