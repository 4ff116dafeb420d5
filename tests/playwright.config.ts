import { defineConfig } from "@playwright/test";
import { ensureHeadlessChromium } from "./support/chromium.mjs";

export default defineConfig({
  testDir: "e2e",
  outputDir: "../test-results",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    locale: "en-US",
    // The offline tests allow it; for the rest, filling its cache would only cost time.
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
    // Without a GPU, each frame of a spinner is drawn by the processors that run the tests.
    reducedMotion: "reduce",
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: ensureHeadlessChromium(),
      // No name resolves, so a test can reach nothing but loopback.
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
    },
  },
});
