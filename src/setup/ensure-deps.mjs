// Installs the locked dependencies when they are missing or stale, so that a fresh clone needs
// one command. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const root = new URL("../../", import.meta.url);

function packagesOf(lockfile) {
  const file = new URL(lockfile, root);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

const installed = packagesOf("node_modules/.package-lock.json");
const stale = Object.entries(packagesOf("package-lock.json")).some(
  ([path, { version, optional }]) => path !== "" && !optional && installed[path]?.version !== version,
);

if (stale) {
  console.error("Installing dependencies…");
  // The two `--no` flags undo what an outer `npm install --global` or `npm pack --dry-run` hands down.
  const command =
    "npm ci --include=dev --ignore-scripts --no-global --no-dry-run --no-audit --no-fund --loglevel=error";
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
