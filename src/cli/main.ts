#!/usr/bin/env node
import { serveCommand } from "./serve-command.ts";

const COMMANDS = new Map([
  ["eval", async () => (await import("./eval-command.ts")).evalCommand],
  ["lint", async () => (await import("./lint-command.ts")).lintCommand],
  ["why", async () => (await import("./experiments/why-command.ts")).whyCommand],
  ["improve", async () => (await import("./experiments/improve-command.ts")).improveCommand],
  ["record", async () => (await import("./record/record-command.ts")).recordCommand],
  ["replay", async () => (await import("./replay/replay-command.ts")).replayCommand],
  ["open", async () => (await import("./open-command.ts")).openCommand],
]);

const args = process.argv.slice(2);
const command = await COMMANDS.get(args[0] ?? "")?.();
process.exitCode = await (command ? command(args.slice(1)) : serveCommand(args));
