import { defineConfig } from "@playwright/test";
import config from "../playwright.config.ts";
import { ensureChromium } from "../support/chromium.mjs";

export default defineConfig(config, {
  testDir: ".",
  testMatch: "*.spec.ts",
  outputDir: "../../test-results",
  use: { launchOptions: { ...config.use?.launchOptions, executablePath: ensureChromium() } },
});
