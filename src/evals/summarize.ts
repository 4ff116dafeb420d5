import { say } from "../agent/say.ts";
import type { Trial } from "./run-suite.ts";
import type { Confusion, FailureKind } from "./score.ts";
import { signTest, wilsonInterval } from "./statistics.ts";

const SIGNIFICANCE = 0.05;

/** With fewer cases that differ, the sign test cannot reach that. */
export const FEWEST_TELLING_CASES = 6;

export interface Summary {
  passed: number;
  /** The trials that were judged: endpoint errors are not among them. */
  total: number;
  passRate: number;
  /** 95%. It counts cases and not trials, since the repeats of a case are not independent. */
  interval: [low: number, high: number];
  atOnce: number;
  afterRepair: number;
  failures: Partial<Record<FailureKind, number>>;
  /** Which tool was chosen in place of which, the commonest first. */
  confusions: (Confusion & { count: number })[];
  errors: number;
  /** A grammar held the calls of at least one trial, */
  constrained: boolean;
  /** and of this many. */
  constrainedTrials: number;
  /** Means of the judged trials. */
  inputTokens: number;
  outputTokens: number;
  ms: number;
  /** Some of the tokens are our own count. */
  estimated: boolean;
}

export interface Verdict {
  /** Cases in which the second did better, and worse, than the first. */
  better: string[];
  worse: string[];
  p: number;
  clear: boolean;
  sentence: string;
}

/** A variant's pass rate in each case that it was judged on, by the case's id. */
export interface CaseRates {
  label: string;
  rates: ReadonlyMap<string, number>;
}

export function isPass({ outcome }: Pick<Trial, "outcome">): boolean {
  return outcome === "passed" || outcome === "repaired";
}

export function summarize(trials: readonly Trial[]): Summary {
  const judged = trials.filter(({ outcome }) => outcome !== "error");
  const mean = (value: (trial: Trial) => number) =>
    Math.round(judged.reduce((sum, trial) => sum + value(trial), 0) / (judged.length || 1));
  const failures: Summary["failures"] = {};
  for (const trial of judged)
    if (trial.outcome === "failed") failures[trial.kind] = (failures[trial.kind] ?? 0) + 1;
  const passed = judged.filter(isPass).length;
  const atOnce = judged.filter(({ outcome }) => outcome === "passed").length;
  const constrainedTrials = judged.filter((trial) => trial.constrained).length;
  const passRate = passed / (judged.length || 1);
  return {
    passed,
    total: judged.length,
    passRate,
    interval: wilsonInterval(passRate, new Set(judged.map((trial) => trial.case)).size),
    atOnce,
    afterRepair: passed - atOnce,
    failures,
    confusions: confusionsIn(judged),
    errors: trials.length - judged.length,
    constrained: constrainedTrials > 0,
    constrainedTrials,
    inputTokens: mean((trial) => trial.inputTokens),
    outputTokens: mean((trial) => trial.outputTokens),
    ms: mean((trial) => trial.ms),
    estimated: judged.some((trial) => trial.estimated),
  };
}

function confusionsIn(trials: readonly Trial[]): Summary["confusions"] {
  const pairs = new Map<string, Summary["confusions"][number]>();
  for (const trial of trials) {
    if (trial.outcome !== "failed" || !trial.confusion) continue;
    const key = JSON.stringify([trial.confusion.expected, trial.confusion.got]);
    pairs.set(key, { ...trial.confusion, count: (pairs.get(key)?.count ?? 0) + 1 });
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count);
}

export function caseRatesOf(label: string, trials: readonly Trial[], caseIds: readonly string[]): CaseRates {
  const judged = trials.filter(({ outcome }) => outcome !== "error");
  return { label, rates: passRates(judged, (trial) => caseIds[trial.case]!) };
}

/** The share of each case's trials that passed. */
export function passRates<Judged extends Pick<Trial, "outcome">>(
  trials: readonly Judged[],
  caseOf: (trial: Judged) => string,
): Map<string, number> {
  const counts = new Map<string, { passed: number; total: number }>();
  for (const trial of trials) {
    const { passed, total } = counts.get(caseOf(trial)) ?? { passed: 0, total: 0 };
    counts.set(caseOf(trial), { passed: passed + Number(isPass(trial)), total: total + 1 });
  }
  return new Map([...counts].map(([id, { passed, total }]) => [id, passed / total]));
}

/** Pairs the cases that both were judged on. Several comparisons share the 5% chance of a false alarm. */
export function verdictOf(first: CaseRates, second: CaseRates, comparisons = 1): Verdict {
  const gaps = [...second.rates].flatMap(([id, rate]) => {
    const other = first.rates.get(id);
    return other === undefined ? [] : { id, gap: rate - other };
  });
  const better = gaps.filter(({ gap }) => gap > 0).map(({ id }) => id);
  const worse = gaps.filter(({ gap }) => gap < 0).map(({ id }) => id);
  const p = signTest(better.length, worse.length);
  const clear = p < SIGNIFICANCE / comparisons;

  const [ahead, behind] = better.length > worse.length ? [second, first] : [first, second];
  const [wins, losses] = [Math.max(better.length, worse.length), Math.min(better.length, worse.length)];
  const shown = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  const sentence = clear
    ? say`${ahead.label} does better: it is ahead in ${wins} of ${gaps.length} cases. ${behind.label} is ahead in ${losses} (${shown}).`
    : say`There is no clear difference. ${ahead.label} is ahead in ${wins} of ${gaps.length} cases. ${behind.label} is ahead in ${losses} (${shown}).`;
  return { better, worse, p, clear, sentence };
}
