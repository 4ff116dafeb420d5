// Installs the locked dependencies when they are missing or stale, so that a fresh clone needs
// one command. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("../../", import.meta.url);
const stamp = new URL("node_modules/.lock-hash", root);
const hash = createHash("sha256")
  .update(readFileSync(new URL("package-lock.json", root)))
  .digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== hash) {
  console.log("Installing dependencies…");
  const { status } = spawnSync(
    "npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error",
    {
      cwd: root,
      shell: true,
      stdio: "inherit",
    },
  );
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, hash);
}
