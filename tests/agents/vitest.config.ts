import { defineConfig } from "vitest/config";

export default defineConfig({ test: { dir: "tests/agents", include: ["*.agent.ts"], testTimeout: 120_000 } });
