import * as v from "valibot";
import { parseJson } from "../agent/json.ts";
import { badSuite } from "./json-source.ts";
import type { Report, VariantName } from "./report.ts";
import { type CaseRates, passRates, verdictOf } from "./summarize.ts";

/** The part of a results file that a comparison needs. */
const resultsFile = v.object({
  results: v.array(
    v.object({
      model: v.string(),
      protocol: v.string(),
      dialect: v.optional(v.string()),
      passRate: v.number(),
    }),
  ),
  trials: v.array(
    v.object({
      case: v.string(),
      variant: v.number(),
      outcome: v.picklist(["passed", "repaired", "failed", "error"]),
    }),
  ),
});

type Baseline = v.InferOutput<typeof resultsFile>;
type Row = Omit<VariantName, "label">;

export function readBaseline(text: string): Baseline {
  const parsed = v.safeParse(resultsFile, parseJson(text));
  if (parsed.success) return parsed.output;
  throw badSuite(
    "It holds no trials of an earlier run.",
    "Write a baseline with --out FILE.json, or download a run's results as JSON.",
  );
}

/**
 * What a row is held to: the baseline's row with the same protocol and dialect, of the same model if there is one, and
 * of several, such as the wordings of a comparison, the best. Throws if there is nothing that could fail.
 */
export function baselineFor({ results, trials }: Baseline, row: Row, cases: readonly string[]): CaseRates {
  const [counterpart] = [...results.entries()]
    .filter(([, { protocol, dialect }]) => protocol === row.protocol && dialect === row.dialect)
    .sort(
      ([, a], [, b]) =>
        Number(b.model === row.model) - Number(a.model === row.model) || b.passRate - a.passRate,
    );
  const format = [row.protocol, row.dialect].filter(Boolean).join(" ");
  if (!counterpart)
    throw badSuite(`It has no results for ${format}.`, "Choose its formats with --protocol and --dialect.");
  const rates = passRates(
    trials.filter(({ variant, outcome }) => variant === counterpart[0] && outcome !== "error"),
    (trial) => trial.case,
  );
  if (!cases.some((id) => rates.has(id)))
    throw badSuite("It has none of this suite's cases.", "Give the results of the same suite.");
  return { label: "The baseline", rates };
}

/**
 * The cases in which a row has regressed: those that always passed and now never do, or, where the row as a whole
 * is clearly worse, all that got worse. An endpoint's error is no pass.
 */
export function regressions(baseline: CaseRates, { trials, cases }: Report, variant: number): string[] {
  const own = trials.filter((trial) => trial.variant === variant);
  const rates = passRates(own, (trial) => cases[trial.case]!);
  const { clear, better, worse } = verdictOf(baseline, { label: "", rates });
  if (clear && worse.length > better.length) return worse;
  return worse.filter((id) => baseline.rates.get(id) === 1 && rates.get(id) === 0);
}
