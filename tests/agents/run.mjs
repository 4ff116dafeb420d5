// Installs the real agents, then runs their tests where loopback is the only network, since an agent may phone home.
import { spawnSync } from "node:child_process";
import { ensureCommand, ensureRecentNode } from "../support/install.mjs";

const env = {
  ...process.env,
  AGENT_NODE: ensureRecentNode(),
  AGENT_PI: ensureCommand("@earendil-works/pi-coding-agent", "1.10.0", "pi"),
  AGENT_CODEX: ensureCommand("@openai/codex", "0.177.3", "codex"),
};
const namespaces = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const inside =
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec vitest run --config tests/agents/vitest.config.ts "$@"';
const { status, error } = spawnSync(
  "unshare",
  [...namespaces, "sh", "-c", inside, "sh", ...process.argv.slice(2)],
  { env, stdio: "inherit" },
);
if (error) console.error("These tests need Linux, with unshare (util-linux) and ip (iproute2).");
process.exitCode = status ?? 1;
