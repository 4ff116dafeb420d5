import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    dir: "tests/engines",
    include: ["*.engine.ts"],
    testTimeout: 60_000,
    // Two files must not both install it.
    fileParallelism: false,
    // The first run installs llama.cpp.
    hookTimeout: 600_000,
  },
});
