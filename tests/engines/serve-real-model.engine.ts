import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { REAL_MODEL_ID } from "./real-model.ts";

const FIRST_RUN = 600_000;

test.each([
  ["SIGTERM", "npm", ["run", "model", "--"]],
  ["SIGINT", "node", ["tests/engines/serve-real-model.mjs"]],
] as const)(
  "the model is served at the printed address until %s reaches %s",
  async (signal, program, args) => {
    const command = spawn(program, [...args, "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void command.kill());
    let baseUrl: string | undefined;
    for await (const line of createInterface(command.stdout)) {
      baseUrl = /^Base URL: (.+)/.exec(line)?.[1];
      if (baseUrl) break;
    }
    const listModels = async () => (await fetch(`${baseUrl}/models`)).json();
    expect(await listModels()).toMatchObject({ data: [{ id: REAL_MODEL_ID }] });

    command.kill(signal);
    await expect.poll(() => listModels().catch(() => "gone"), { timeout: 10_000 }).toBe("gone");
  },
  FIRST_RUN,
);
