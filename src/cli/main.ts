#!/usr/bin/env node
import { serveCommand } from "./serve-command.ts";

const args = process.argv.slice(2);
process.exitCode = await serveCommand(args);
