import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { describeThrown } from "../agent/failure.ts";
import { describeDrift } from "../evals/drift.ts";
import { followServer, type RunnableSuite, serverNameIn } from "../evals/follow-server.ts";
import { checkSuiteSize, decodeSuiteFile } from "../evals/json-source.ts";
import { readSuite } from "../evals/read-suite.ts";
import { STARTER_SUITE } from "../evals/starter-suite.ts";
import type { Suite, SuiteFile } from "../evals/suite.ts";
import { UsageError } from "./command.ts";
import { readServer, type ServerValues } from "./open-server.ts";
import { describeUnreadable } from "./read-file.ts";
import { tell } from "./terminal.ts";

interface SuiteOptions {
  file: string;
  answers?: string;
  encoding?: string;
  server: ServerValues;
}

/** The suite that a command line names, with the tools of the server that it names. Tells what has drifted. */
export async function loadSuite(options: SuiteOptions): Promise<RunnableSuite> {
  const suite = await readSuiteFiles(options);
  if (suite.cases.length === 0) throw new UsageError(`${options.file} has no cases.`);
  const server = await readServer(options.server);
  if (!server && suite.server)
    throw new UsageError(
      `${options.file} follows the MCP server ${suite.server.name}. Give it with --mcp ${suite.server.url ?? "URL"} or --stdio COMMAND.`,
    );
  if (!server) return suite;
  const followed = followServer(suite, { ...server, name: serverNameIn(suite) ?? server.name });
  for (const { name, problem } of server.leftOut) tell(`${name} was left out. ${problem}`);
  for (const sentence of describeDrift(followed.drift ?? [])) tell(sentence);
  return followed;
}

async function readSuiteFiles({ file, answers, encoding, server }: SuiteOptions): Promise<Suite> {
  if (file === "starter" && !answers && !existsSync(file)) return STARTER_SUITE;
  const questions = await loadText(file, encoding);
  const answerFile = answers === undefined ? undefined : await loadText(answers, encoding);
  try {
    const suite = readSuite(questions, answerFile, { isServed: (server.mcp ?? server.stdio) !== undefined });
    if (suite.matching === "bfcl" && suite.cases.every(({ expect }) => expect.calls?.length === 0))
      tell("No answers were given, so every case expects no call.");
    return suite;
  } catch (thrown) {
    throw new UsageError(`${file}: ${describeThrown(thrown)}`, { cause: thrown });
  }
}

export async function loadText(path: string, encoding: string | undefined): Promise<SuiteFile> {
  try {
    checkSuiteSize((await stat(path)).size);
    return { name: basename(path), text: decodeSuiteFile(await readFile(path), encoding) };
  } catch (thrown) {
    throw new UsageError(`${path} cannot be read. ${describeUnreadable(thrown)}`, { cause: thrown });
  }
}
