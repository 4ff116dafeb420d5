import { readFile, stat } from "node:fs/promises";
import { describeThrown } from "../agent/failure.ts";
import { checkSize } from "../formats/limits.ts";

/** Reads a file that the user named. Whatever goes wrong, in `interpret` too, is told with the file's name. */
export async function readNamedFile<Result>(
  path: string,
  interpret: (bytes: Buffer<ArrayBuffer>) => Result | Promise<Result>,
): Promise<Result> {
  try {
    checkSize((await stat(path)).size);
    return await interpret(await readFile(path));
  } catch (thrown) {
    throw new Error(`${path}: ${describeThrown(thrown)}`);
  }
}
