import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The program that this environment variable names, or else the first of `names` on the PATH. */
export function findBrowser(variable, names) {
  const chosen = process.env[variable];
  if (chosen && !existsSync(chosen))
    throw new Error(`${variable} is set to ${chosen}, which does not exist.`);
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return chosen || onPath.find((path) => existsSync(path));
}

export const isRootOnDebian = () => process.getuid?.() === 0 && existsSync("/etc/debian_version");

export function installFromDebian(packages) {
  execSync(`apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages}`, {
    stdio: "inherit",
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
}
