import { once, setMaxListeners } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { describeThrown } from "../agent/failure.ts";

/** A command line that cannot be followed. */
export class UsageError extends Error {}

/**
 * Runs a command that starts servers, which keep the process alive after it. A failure ends the process, with
 * status 2 for a mistake in the command line, and 1 for anything else that goes wrong.
 */
export async function runCommand(usage: string, args: string[], start: () => Promise<void>): Promise<number> {
  try {
    if (args.includes("--help") || args.includes("-h")) console.log(usage);
    else await start();
    return 0;
  } catch (thrown) {
    const isUsage = thrown instanceof UsageError || codeOf(thrown)?.startsWith("ERR_PARSE_ARGS");
    console.error(describeThrown(thrown) + (isUsage ? `\n\n${usage}` : ""));
    process.exit(isUsage ? 2 : 1);
  }
}

/** Does work that Ctrl-C asks to stop, and waits for what it has by then. */
export async function untilInterrupted<Value>(work: (signal: AbortSignal) => Promise<Value>) {
  const controller = new AbortController();
  // Each request in flight listens, and Node warns of a leak from the eleventh on.
  setMaxListeners(0, controller.signal);
  const interrupt = () => controller.abort();
  process.once("SIGINT", interrupt);
  const value = await work(controller.signal).finally(() => process.off("SIGINT", interrupt));
  return { value, isInterrupted: controller.signal.aborted };
}

export const codeOf = (thrown: unknown) => (thrown as NodeJS.ErrnoException | undefined)?.code;

/** Where a server is to listen. */
export interface PortChoice {
  flag: string;
  port: number;
  /** The user named none, so a free one will do if this one is taken. */
  orAnyFree?: boolean;
}

export function readPort(flag: string, given: string | undefined, usual: number): PortChoice {
  if (given === undefined) return { flag, port: usual, orAnyFree: true };
  if (!/^\d+$/.test(given) || Number(given) > 65_535)
    throw new UsageError(`${flag} takes a number from 0 to 65535, not "${given}".`);
  return { flag, port: Number(given) };
}

/** Listens on loopback only, and gives the origin. */
export async function listen(server: Server, { flag, port, orAnyFree }: PortChoice): Promise<string> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  } catch (thrown) {
    const code = codeOf(thrown);
    if (code === "EADDRINUSE" && orAnyFree) return listen(server, { flag, port: 0 });
    if (code === "EADDRINUSE")
      throw new Error(`Port ${port} is in use. Stop what holds it, or pass another with ${flag}.`);
    if (code === "EACCES")
      throw new Error(`This user may not listen on port ${port}. Pass one above 1023 with ${flag}.`);
    throw thrown;
  }
}

export function onlyFile(positionals: string[]): string {
  const [file, ...others] = positionals;
  if (file === undefined || others.length > 0) throw new UsageError("Name one file.");
  return file;
}
