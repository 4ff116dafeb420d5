import { readFile } from "node:fs/promises";
import { checkEncoding } from "../agent/decode-text.ts";
import { describeThrown, FailureError } from "../agent/failure.ts";
import { UsageError } from "./command.ts";

/** The value of `--encoding`. */
export function readEncoding(given: string | undefined): string | undefined {
  try {
    return given === undefined ? undefined : checkEncoding(given);
  } catch (thrown) {
    throw new UsageError(`--encoding: ${describeThrown(thrown)}`);
  }
}

/** Why a file could not be read, with a remedy that can be followed in a terminal. */
export function describeUnreadable(thrown: unknown): string {
  return thrown instanceof FailureError && thrown.code === "invalid-encoding"
    ? `${thrown.failure.message} Name its encoding with --encoding, such as gbk, windows-1252 or utf-16le.`
    : describeThrown(thrown);
}

/** Reads a file that the user named. Whatever goes wrong, in `interpret` too, is told with the file's name. */
export async function readNamedFile<Result>(
  path: string,
  interpret: (bytes: Buffer<ArrayBuffer>) => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await interpret(await readFile(path));
  } catch (thrown) {
    throw new Error(`${path}: ${describeUnreadable(thrown)}`);
  }
}
