// Other people's programs that the slower suites run. They are kept under .cache, apart from the project's packages.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const CACHE = join(import.meta.dirname, "../../.cache");
const NODE_MAJOR = 22;

function install(command, args, advice) {
  const { status, error } = spawnSync(command, args, {
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  throw new Error(`${command} ${error ? "was not found" : "failed"}. ${advice}`);
}

/** The path of Node 22 or later: this one, or else conda-forge's. */
export function ensureRecentNode() {
  if (parseInt(process.versions.node) >= NODE_MAJOR) return process.execPath;
  const prefix = join(CACHE, "node");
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
    `Node ${NODE_MAJOR} or later is needed: run this with such a Node, or with a working micromamba on the PATH.`,
  );
  return node;
}

/** Installs a package without running its scripts, and gives the path of one of its commands. */
export function ensureCommand(name, version, command) {
  const prefix = join(CACHE, `${command}-${version}`);
  const folder = join(prefix, "node_modules", name);
  if (!existsSync(join(prefix, "package-lock.json"))) {
    console.log(`Installing ${name}@${version}…`);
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
        `${name}@${version}`,
      ],
      "Check the connection to the npm registry.",
    );
  }
  return join(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin[command]);
}
