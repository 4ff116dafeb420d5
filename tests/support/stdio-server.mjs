// A server on standard input and output, written by hand. It names its one tool after its process,
// describes it with what it sees of the environment, and does not end when its input does.
import { createInterface } from "node:readline";

const description = `Sees ${process.env.WIRELOUPE_API_KEY} and ${process.env.SHOP}.`;
const RESULTS = {
  initialize: {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "acme/Shop MCP Server", version: "1" },
  },
  "tools/list": {
    tools: [
      { name: String(process.pid), description, inputSchema: { type: "object", required: null } },
      { name: "broken" },
    ],
  },
};

console.log("A stray line of the log");
setInterval(() => {}, 1000);
for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: RESULTS[method] }));
}
