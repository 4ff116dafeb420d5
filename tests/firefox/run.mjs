// Runs the page's tests that are tagged @firefox in a stock Firefox, over WebDriver BiDi.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureCommand } from "../support/install.mjs";

// Later releases open each page with emulation.setMediaFeaturesOverride, which Firefox ESR 153 lacks.
// tsconfig.json names this version too, so that the tests import the copy that runs them.
const playwright = ensureCommand("@playwright/test", "1.64.1", "playwright");

const downloads = mkdtempSync(join(tmpdir(), "wireloupe-"));
const { status } = spawnSync(
  process.execPath,
  [playwright, "test", "--config", import.meta.dirname, ...process.argv.slice(2)],
  { env: { ...process.env, FIREFOX_DOWNLOADS: downloads }, stdio: "inherit" },
);
rmSync(downloads, { recursive: true });
process.exitCode = status ?? 1;
