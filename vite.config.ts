import solid from "@solidjs/vite-plugin";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";
import { CONTENT_POLICY, DEFAULT_PORT, ISOLATION_HEADERS, SITE_HEADERS } from "./src/cli/site-headers.ts";
import { chineseText } from "./src/setup/chinese-plugin.ts";
import { serviceWorker } from "./src/setup/service-worker-plugin.ts";

/** Only in the build: the dev server injects inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: CONTENT_POLICY },
      injectTo: "head-prepend",
    },
  ],
};

/** The bundler's advice on its own speed would be the first thing that `npm start` prints on a slow machine. */
const QUIET = { checks: { bundlerTimings: false } };

export default defineConfig({
  base: "./",
  plugins: [
    chineseText(),
    solid(),
    contentSecurityPolicy,
    serviceWorker("src/worker/offline/service-worker.ts"),
  ],
  // Unknown paths answer 404, as on a static host.
  appType: "mpa",
  server: { host: "127.0.0.1", headers: ISOLATION_HEADERS },
  preview: { port: DEFAULT_PORT, headers: SITE_HEADERS },
  build: {
    outDir: "dist/app",
    target: "es2023",
    reportCompressedSize: false,
    chunkSizeWarningLimit: 7000,
    modulePreload: { polyfill: false },
    rolldownOptions: QUIET,
  },
  worker: { format: "es", rolldownOptions: QUIET },
  // The scanner does not follow `new Worker(…)`; a dependency found late reloads the page.
  optimizeDeps: { entries: ["index.html", "src/**/*.worker.ts"] },
  test: { include: ["tests/**/*.test.{ts,tsx}"], testTimeout: 30_000, maxWorkers: "100%" },
});
