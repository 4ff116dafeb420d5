import type { Failure } from "../agent/failure.ts";
import type { RunnableSuite } from "./follow-server.ts";
import { briefQuestion, type Report, reportOf, type VariantName } from "./report.ts";
import { positionsOf, runSuite, type SuiteRun } from "./run-suite.ts";
import { type ReadyVariant, runTrial } from "./run-trial.ts";

interface Measuring extends Pick<SuiteRun, "concurrency" | "signal" | "onProgress"> {
  repeats: number;
  /** For what a failed trial quotes of its reply, which may repeat the key. */
  mask(text: string): string;
}

/** Runs a suite from start to end and keeps only the report. `failure` is why the run is incomplete. */
export async function measure(
  suite: RunnableSuite,
  variants: readonly (ReadyVariant & { label: string })[],
  { repeats, mask, ...options }: Measuring,
): Promise<{ report: Report; failure?: Failure }> {
  const { trials, gaveUp } = await runSuite({
    ...options,
    positions: positionsOf({ cases: suite.cases.length, variants: variants.length, repeats }),
    async run(position) {
      const [testCase, variant] = [suite.cases[position.case]!, variants[position.variant]!];
      const { signal } = options;
      const { score, spent } = await runTrial(suite, testCase, variant, { signal, repeat: position.repeat });
      const quotes = score.outcome === "failed" && { detail: mask(score.detail), reply: mask(score.reply) };
      return { ...position, ...score, ...quotes, ...spent };
    },
  });
  const names = variants.map(({ label, model, protocol }): VariantName => ({
    model: model.identity.id,
    ...protocol.format,
    label,
  }));
  const { name, cases, drift } = suite;
  const report = reportOf(
    { suite: name, cases: cases.map(({ id }) => id), questions: cases.map(briefQuestion), drift },
    names,
    trials,
  );
  // A case whose tool is gone is judged without a request, and says nothing of the endpoint.
  const isUnheard = report.results.some(
    ({ total, errors, failures }) => errors > 0 && total === (failures["tool-gone"] ?? 0),
  );
  const lastError = trials.findLast((trial) => trial.outcome === "error")?.failure;
  return { report, failure: gaveUp ?? (isUnheard ? lastError : undefined) };
}
