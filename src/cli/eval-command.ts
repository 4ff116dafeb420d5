import { appendFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { describeThrown } from "../agent/failure.ts";
import { baselineFor, readBaseline, regressions } from "../evals/baseline.ts";
import { measure } from "../evals/measure.ts";
import type { Report, VariantName } from "../evals/report.ts";
import { positionsOf, type Progress, type Trial } from "../evals/run-suite.ts";
import type { Suite } from "../evals/suite.ts";
import type { CaseRates } from "../evals/summarize.ts";
import { writeReport } from "../evals/write-report.ts";
import { notableDialect } from "../protocols/catalogue.ts";
import { protocolFor } from "../protocols/index.ts";
import { untilInterrupted } from "./command.ts";
import { openEndpoint } from "./endpoint-options.ts";
import { EVAL_HELP, type EvalOptions, readEvalOptions } from "./eval-options.ts";
import { evalTable } from "./eval-table.ts";
import { loadSuite, loadText } from "./load-suite.ts";
import { ServerError } from "./open-server.ts";
import { tell, tellLines } from "./terminal.ts";

const EXIT = { done: 0, gateFailed: 1, badInput: 2, unreachable: 3, interrupted: 130 };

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
    if (thrown instanceof ServerError) {
      tellLines(thrown.message);
      return EXIT.unreachable;
    }
    tell(describeThrown(thrown));
    tell("See wireloupe eval --help.");
    return EXIT.badInput;
  }

  const { options, suite, variants, endpoint } = job;
  const { value, isInterrupted } = await untilInterrupted((signal) =>
    measure(suite, variants, {
      ...options,
      signal,
      mask: endpoint.mask,
      onProgress: (progress, trial) =>
        trial &&
        tell(
          progressLine(progress, `${variants[trial.variant]!.label} ${suite.cases[trial.case]!.id}`, trial),
        ),
    }),
  );
  const { report, failure } = value;
  if (failure) tell(`The run is incomplete. ${endpoint.describe(failure)}`);
  process.stdout.write(options.json ? `${JSON.stringify({ results: report.results })}\n` : evalTable(report));
  for (const out of options.out)
    await writeFile(
      out,
      writeReport(report, /\.csv$/i.test(out) ? "csv" : /\.xml$/i.test(out) ? "xml" : "json"),
    );
  if (isInterrupted) return EXIT.interrupted;
  if (failure) return EXIT.unreachable;
  const complaints = complaintsOf(job, report);
  for (const complaint of complaints) tell(complaint);
  return complaints.length > 0 ? EXIT.gateFailed : EXIT.done;
}

type Job = Awaited<ReturnType<typeof prepare>>;

/** Finds every mistake in the options and files before the first request is paid for. */
async function prepare(options: EvalOptions) {
  const { strict, constrainCalls, repeats, models, formats, encoding } = options;
  const whole = await loadSuite(options);
  const suite = { ...whole, cases: whole.cases.slice(0, options.limit) };
  const [systemPrompt, xmlTemplate] = await Promise.all(
    [options.systemPromptFile, options.xmlTemplateFile].map(async (path) =>
      path ? (await loadText(path, encoding)).text : undefined,
    ),
  );
  const endpoint = await openEndpoint(options.endpoint, models[0]!);
  const { sampling } = options.endpoint;
  const variants = models.flatMap((modelId) => {
    const model = endpoint.modelOf(modelId);
    return formats.map((format) => {
      const name = [format.protocol, notableDialect(format)].filter(Boolean).join(" ");
      return {
        label: models.length > 1 ? `${modelId} (${name})` : name,
        model,
        protocol: protocolFor(format),
        variant: { ...format, strict, constrainCalls, sampling, systemPrompt, xmlTemplate },
      };
    });
  });
  positionsOf({ cases: suite.cases.length, variants: variants.length, repeats });
  const rows = variants.map(({ model, protocol }) => ({ model: model.identity.id, ...protocol.format }));
  const baselines = await loadBaselines(options, suite, rows);
  await checkOut(options);
  return { options, suite, variants, endpoint, baselines };
}

/** One for each row, if a baseline was given. */
async function loadBaselines(
  { baseline: path, encoding }: EvalOptions,
  { cases }: Suite,
  rows: Omit<VariantName, "label">[],
): Promise<CaseRates[]> {
  if (path === undefined) return [];
  const { text } = await loadText(path, encoding);
  try {
    const [baseline, ids] = [readBaseline(text), cases.map(({ id }) => id)];
    return rows.map((row) => baselineFor(baseline, row, ids));
  } catch (thrown) {
    throw new Error(`${path}: ${describeThrown(thrown)}`, { cause: thrown });
  }
}

async function checkOut({
  out,
  file,
  answers,
  baseline,
  systemPromptFile,
  xmlTemplateFile,
}: EvalOptions): Promise<void> {
  const inputs = [file, answers, baseline, systemPromptFile, xmlTemplateFile];
  for (const output of out) {
    if (inputs.some((path) => path && resolve(path) === resolve(output)))
      throw new Error(`--out would overwrite ${output}, which this run reads. Give another name.`);
    await appendFile(output, "");
  }
}

/** Why the gate is red. */
function complaintsOf({ options: { minPassRate = 0 }, baselines }: Job, report: Report): string[] {
  return report.results.flatMap(({ label, passed, total, errors }, index) => {
    const worse = baselines[index] ? regressions(baselines[index], report, index) : [];
    return [
      // Errors count as failures here, or a run could reach the rate by losing its hard cases to them.
      ...(passed / (total + errors) < minPassRate
        ? [`${label} is below the pass rate of ${minPassRate}.`]
        : []),
      ...(worse.length > 0 ? [`${label} is worse than the baseline in: ${worse.join(", ")}.`] : []),
    ];
  });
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
