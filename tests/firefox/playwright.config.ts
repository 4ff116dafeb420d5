import { defineConfig } from "@playwright/test";
import { ensureFirefox } from "../support/firefox.mjs";

export default defineConfig({
  testDir: "../e2e",
  tsconfig: "tsconfig.json",
  grep: /@firefox/,
  outputDir: "../../test-results",
  forbidOnly: true,
  // Firefox is slow to start, and its tests share one folder of downloads.
  workers: 1,
  timeout: 400_000,
  expect: { timeout: 90_000 },
  reporter: "list",
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    locale: "en-US",
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
    actionTimeout: 90_000,
    launchOptions: {
      executablePath: ensureFirefox(),
      downloadsPath: process.env.FIREFOX_DOWNLOADS,
      // No name resolves and no proxy is asked, so telemetry, updates and remote settings reach nothing.
      firefoxUserPrefs: { "network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0 },
    },
  },
});
