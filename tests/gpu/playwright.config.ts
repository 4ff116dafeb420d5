import { defineConfig } from "@playwright/test";
import { SITE } from "../support/browser.ts";
import { ensureChromium } from "../support/chromium.mjs";

/** Fixed, because a browser keeps its downloads by origin. */
const PORT = 4748;

export default defineConfig({
  testDir: ".",
  outputDir: "../../test-results",
  workers: 1,
  timeout: 60 * 60_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  webServer: {
    command: `npx vite preview --outDir "${SITE}" --port ${PORT} --strictPort`,
    cwd: "../..",
    url: `http://127.0.0.1:${PORT}/`,
  },
  use: {
    baseURL: `http://127.0.0.1:${PORT}/`,
    locale: "en-US",
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
    // Headless Chromium often finds no GPU.
    headless: process.env.GGUF !== undefined,
    launchOptions: {
      executablePath: ensureChromium(),
      args: ["--enable-unsafe-webgpu", ...(process.platform === "linux" ? ["--enable-features=Vulkan"] : [])],
    },
  },
});
