#!/usr/bin/env node
import { serveCommand } from "./serve-command.ts";

const args = process.argv.slice(2);
process.exitCode =
  args[0] === "eval"
    ? await (await import("./eval-command.ts")).evalCommand(args.slice(1))
    : await serveCommand(args);
