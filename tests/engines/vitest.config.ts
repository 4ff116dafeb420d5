import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    dir: "tests/engines",
    include: ["*.engine.ts"],
    testTimeout: 60_000,
    // The first run installs llama.cpp.
    hookTimeout: 600_000,
  },
});
