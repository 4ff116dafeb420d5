// Runs MCP's own client conformance suite on src/mcp. Further arguments go to the suite in place of
// the two revisions' requirements, as in `npm run test:conformance -- --scenario tools_call`.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SUITE = "@modelcontextprotocol/conformance";
const SUITE_VERSION = "0.2.0-alpha.12";
const REVISIONS = ["2025-11-25", "2026-07-28"];
const NODE_MAJOR = 22;
/** A client's time includes the wait for its turn. */
const TIMEOUT_MS = "600000";

const root = fileURLToPath(new URL("../..", import.meta.url));
const cache = join(root, ".cache", "conformance");

function install(command, args, advice) {
  const { status, error } = spawnSync(command, args, {
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  console.error(`${command} ${error ? "was not found" : "failed"}. ${advice}`);
  process.exit(1);
}

function findNode() {
  if (parseInt(process.versions.node) >= NODE_MAJOR) return process.execPath;
  const prefix = join(cache, "node");
  const node = process.platform === "win32" ? join(prefix, "node.exe") : join(prefix, "bin", "node");
  if (existsSync(node)) return node;
  console.log(`Installing Node ${NODE_MAJOR} from conda-forge…`);
  install(
    "micromamba",
    [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
      `nodejs=${NODE_MAJOR}`,
    ],
    `The suite needs Node ${NODE_MAJOR} or later: run this with such a Node, or with a working micromamba on the PATH.`,
  );
  return node;
}

function findSuite() {
  const prefix = join(cache, SUITE_VERSION);
  const folder = join(prefix, "node_modules", SUITE);
  if (!existsSync(join(prefix, "package-lock.json"))) {
    console.log(`Installing ${SUITE}@${SUITE_VERSION}…`);
    mkdirSync(prefix, { recursive: true });
    install(
      "npm",
      [
        "install",
        "--prefix",
        prefix,
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--loglevel=error",
        `${SUITE}@${SUITE_VERSION}`,
      ],
      "Check the connection to the npm registry.",
    );
  }
  return join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin.conformance);
}

const node = findNode();
const suite = findSuite();
const loopbackOnly = new URL("../support/loopback-only.mjs", import.meta.url).href;
// The browser condition selects the SDK's build that the page ships.
const client = `"${node}" --conditions=browser --experimental-strip-types --no-warnings --import ./tests/conformance/wait-for-turn.mjs tests/conformance/client.ts`;
const given = process.argv.slice(2);
const selections = given.length > 0 ? [given] : REVISIONS.map((revision) => ["--requirements", revision]);

const turns = mkdtempSync(join(cache, "turns-"));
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
