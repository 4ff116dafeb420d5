// Runs MCP's own client conformance suite on src/mcp. Further arguments go to the suite in place of
// the two revisions' requirements, as in `npm run test:conformance -- --scenario tools_call`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureCommand, ensureRecentNode } from "../support/install.mjs";

const REVISIONS = ["2025-11-25", "2026-07-28"];
/** A client's time includes the wait for its turn. */
const TIMEOUT_MS = "600000";

const root = fileURLToPath(new URL("../..", import.meta.url));

const node = ensureRecentNode();
const suite = ensureCommand("@modelcontextprotocol/conformance", "0.2.0-alpha.12", "conformance");
const loopbackOnly = new URL("../support/loopback-only.mjs", import.meta.url).href;
// The browser condition selects the SDK's build that the page ships.
const client = `"${node}" --conditions=browser --experimental-strip-types --no-warnings --import ./tests/conformance/wait-for-turn.mjs tests/conformance/client.ts`;
const given = process.argv.slice(2);
const selections = given.length > 0 ? [given] : REVISIONS.map((revision) => ["--requirements", revision]);

const turns = mkdtempSync(join(tmpdir(), "wireloupe-turns-"));
const env = { ...process.env, CONFORMANCE_TURNS: turns };

for (const selection of selections) {
  const args = [
    "--import",
    loopbackOnly,
    suite,
    "client",
    "--command",
    client,
    "--timeout",
    TIMEOUT_MS,
    ...selection,
  ];
  if (spawnSync(node, args, { cwd: root, env, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
rmSync(turns, { recursive: true });
