// Finds Chromium for the browser tests, and installs one when there is none.
import { chromium } from "@playwright/test";
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function findChromium() {
  const chosen = process.env.CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROMIUM is set to ${chosen}, which does not exist.`);
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return chosen || [...onPath, chromium.executablePath()].find((path) => existsSync(path));
}

function installChromium() {
  const rootOnDebian = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  const command = rootOnDebian
    ? "apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium"
    : "npx playwright install chromium";
  execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

export function ensureChromium() {
  if (!findChromium()) installChromium();
  const path = findChromium();
  if (!path) throw new Error("No Chromium could be installed. Set CHROMIUM to the path of one.");
  return path;
}
