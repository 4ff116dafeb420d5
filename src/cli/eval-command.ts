import { setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { appendFile, readFile, stat, writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { describeThrown } from "../agent/failure.ts";
import { Masker, withoutScheme } from "../agent/masker.ts";
import { checkSuiteSize, decodeSuiteFile } from "../evals/json-source.ts";
import { readSuite } from "../evals/read-suite.ts";
import { type Report, reportOf } from "../evals/report.ts";
import { positionsOf, type Progress, runSuite, type Trial } from "../evals/run-suite.ts";
import { type ReadyVariant, runTrial } from "../evals/run-trial.ts";
import { STARTER_SUITE } from "../evals/starter-suite.ts";
import type { Suite, SuiteFile } from "../evals/suite.ts";
import { writeReport } from "../evals/write-report.ts";
import { createGateway } from "../index.ts";
import { fromAgentModel } from "../library/agent-model.ts";
import { identifyProvider } from "../library/identify-provider.ts";
import { notableDialect } from "../protocols/catalogue.ts";
import { protocolFor } from "../protocols/index.ts";
import { EVAL_HELP, type EvalOptions, readEvalOptions } from "./eval-options.ts";
import { evalTable } from "./eval-table.ts";
import { describeUnreadable } from "./read-file.ts";
import { tell } from "./terminal.ts";

const EXIT = { done: 0, belowRate: 1, badInput: 2, endpointFailed: 3, interrupted: 130 };

/** `wireloupe eval`, given the arguments after that word. Gives the exit status. */
export async function evalCommand(args: string[]): Promise<number> {
  let job: Job;
  try {
    const options = readEvalOptions(args);
    if (!options) {
      process.stdout.write(EVAL_HELP);
      return EXIT.done;
    }
    job = await prepare(options);
  } catch (thrown) {
    tell(describeThrown(thrown));
    tell("See wireloupe eval --help.");
    return EXIT.badInput;
  }

  const controller = new AbortController();
  // Each trial in flight listens, and Node warns of a leak from the eleventh on.
  setMaxListeners(0, controller.signal);
  const interrupt = () => controller.abort();
  process.once("SIGINT", interrupt);
  const { report, complete } = await measure(job, controller.signal).finally(() =>
    process.off("SIGINT", interrupt),
  );

  const { json, out, minPassRate = 0 } = job.options;
  process.stdout.write(json ? `${JSON.stringify({ results: report.results })}\n` : evalTable(report));
  if (out)
    await writeFile(
      out,
      writeReport(report, /\.csv$/i.test(out) ? "csv" : /\.xml$/i.test(out) ? "xml" : "json"),
    );
  if (controller.signal.aborted) return EXIT.interrupted;
  if (!complete) return EXIT.endpointFailed;
  // Errors count as failures here, or a run could reach the rate by losing its hard cases to them.
  const below = report.results.filter(({ passed, total, errors }) => passed / (total + errors) < minPassRate);
  for (const { label } of below) tell(`${label} is below the pass rate of ${minPassRate}.`);
  return below.length > 0 ? EXIT.belowRate : EXIT.done;
}

type Job = Awaited<ReturnType<typeof prepare>>;

/** Finds every mistake in the options and files before the first request is paid for. */
async function prepare(options: EvalOptions) {
  const { keyVariable, strict, constrainCalls, sampling, repeats } = options;
  const whole = await loadSuite(options);
  const suite = { ...whole, cases: whole.cases.slice(0, options.limit) };
  if (suite.cases.length === 0) throw new Error(`${options.file} has no cases.`);
  const apiKey = process.env[keyVariable ?? "WIRELOUPE_API_KEY"];
  if (keyVariable && !apiKey) throw new Error("The variable that --key-env names is not set.");
  const [systemPrompt, xmlTemplate] = await Promise.all(
    [options.systemPromptFile, options.xmlTemplateFile].map(async (path) =>
      path ? (await load(path, options.encoding)).text : undefined,
    ),
  );

  const place = { baseUrl: options.endpoint, apiKey };
  const providerId = await identifyProvider(place, options.models[0]!);
  const gateway = createGateway({ providerConfigs: [{ providerId, ...place }] });
  const readyVariants = options.models.flatMap((modelId): ReadyVariant[] => {
    const model = fromAgentModel(gateway.createAgentModel({ providerId, modelId, api: options.api }));
    return options.formats.map((format) => ({
      model,
      protocol: protocolFor(format),
      variant: { ...format, strict, constrainCalls, sampling, systemPrompt, xmlTemplate },
    }));
  });
  const positions = positionsOf({ cases: suite.cases.length, variants: readyVariants.length, repeats });
  await checkOut(options);
  // A failed trial quotes the reply, which may repeat the key. The endpoint's errors come masked already.
  const masker = new Masker([[withoutScheme(apiKey ?? ""), "$API_KEY"]], { anyStart: true });
  return { options, suite, readyVariants, positions, masker };
}

async function checkOut({
  out,
  file,
  answers,
  systemPromptFile,
  xmlTemplateFile,
}: EvalOptions): Promise<void> {
  if (!out) return;
  const inputs = [file, answers, systemPromptFile, xmlTemplateFile];
  if (inputs.some((path) => path && resolve(path) === resolve(out)))
    throw new Error(`--out would overwrite ${out}, which this run reads. Give another name.`);
  await appendFile(out, "");
}

async function loadSuite({ file, answers, encoding }: EvalOptions): Promise<Suite> {
  if (file === "starter" && !answers && !existsSync(file)) return STARTER_SUITE;
  const files = [
    await load(file, encoding),
    answers === undefined ? undefined : await load(answers, encoding),
  ] as const;
  try {
    const suite = readSuite(...files);
    if (suite.matching === "bfcl" && suite.cases.every(({ expect }) => expect.calls?.length === 0))
      tell("No answers were given, so every case expects no call.");
    return suite;
  } catch (thrown) {
    throw new Error(`${file}: ${describeThrown(thrown)}`, { cause: thrown });
  }
}

async function load(path: string, encoding: string | undefined): Promise<SuiteFile> {
  try {
    checkSuiteSize((await stat(path)).size);
    return { name: basename(path), text: decodeSuiteFile(await readFile(path), encoding) };
  } catch (thrown) {
    throw new Error(`${path} cannot be read. ${describeUnreadable(thrown)}`, { cause: thrown });
  }
}

async function measure(
  { options, suite, readyVariants, positions, masker }: Job,
  signal: AbortSignal,
): Promise<{ report: Report; complete: boolean }> {
  const ids = suite.cases.map(({ id }) => id);
  const names = readyVariants.map(({ model: { identity }, protocol: { format } }) => {
    const name = [format.protocol, notableDialect(format)].filter(Boolean).join(" ");
    return {
      model: identity.id,
      ...format,
      label: options.models.length > 1 ? `${identity.id} (${name})` : name,
    };
  });
  const { trials, gaveUp } = await runSuite({
    positions,
    signal,
    concurrency: options.concurrency,
    async run(position) {
      const [testCase, variant] = [suite.cases[position.case]!, readyVariants[position.variant]!];
      const { score, spent } = await runTrial(suite, testCase, variant, { signal, repeat: position.repeat });
      const quotes = score.outcome === "failed" && {
        detail: masker.mask(score.detail),
        reply: masker.mask(score.reply),
      };
      return { ...position, ...score, ...quotes, ...spent };
    },
    onProgress: (progress, trial) =>
      trial && tell(progressLine(progress, `${names[trial.variant]!.label} ${ids[trial.case]}`, trial)),
  });
  const report = reportOf({ suite: suite.name, cases: ids }, names, trials);
  const failure = gaveUp ?? trials.findLast((trial) => trial.outcome === "error")?.failure;
  const complete = !gaveUp && report.results.every(({ total }) => total > 0);
  if (failure && !complete) {
    const keyHint =
      failure.code === "wrong-key"
        ? `The key is read from ${options.keyVariable ?? "WIRELOUPE_API_KEY"}.`
        : failure.remedy;
    tell(`The run is incomplete. ${failure.message} ${keyHint}`);
  }
  return { report, complete };
}

function progressLine({ done, total, msLeft = 0 }: Progress, name: string, trial: Trial): string {
  const seconds = Math.round(msLeft / 1000);
  const left =
    seconds === 0 ? "" : `, ${seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
  const ending =
    trial.outcome === "failed"
      ? `${trial.kind}: ${trial.detail}`
      : trial.outcome === "error"
        ? `error: ${trial.failure.message}`
        : trial.outcome;
  return `[${done}/${total}${left}] ${name}: ${ending.slice(0, 200)}`;
}
