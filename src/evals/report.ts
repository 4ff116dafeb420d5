import { clip } from "../agent/clip.ts";
import { say } from "../agent/say.ts";
import type { CallFormat } from "../agent/settings.ts";
import type { Drift } from "./drift.ts";
import type { Trial } from "./run-suite.ts";
import { type Case, questionOf } from "./suite.ts";
import { caseRatesOf, summarize, verdictOf, type Summary, type Verdict } from "./summarize.ts";

export interface VariantName extends CallFormat {
  label: string;
  model: string;
}

/** What a run was of. */
interface Subject {
  suite: string;
  cases: string[];
  /** The start of each case's. */
  questions?: string[];
  /** Present if the tools were a server's current ones. */
  drift?: Drift[];
}

export interface Report extends Subject {
  results: (VariantName & Summary)[];
  /** Each later variant against the first. */
  verdicts: Verdict[];
  trials: Trial[];
}

export function briefQuestion(testCase: Case): string {
  return clip(questionOf(testCase), 200);
}

export function reportOf(subject: Subject, variants: readonly VariantName[], trials: Trial[]): Report {
  const [first, ...others] = variants.map(({ label }, index) =>
    caseRatesOf(label, trialsOf(index, trials), subject.cases),
  );
  return {
    ...subject,
    results: variants.map((name, index) => ({ ...name, ...summarize(trialsOf(index, trials)) })),
    verdicts: first?.rates.size
      ? others.filter(({ rates }) => rates.size > 0).map((other) => verdictOf(first, other, others.length))
      : [],
    trials,
  };
}

function trialsOf(variant: number, trials: readonly Trial[]): Trial[] {
  return trials.filter((trial) => trial.variant === variant);
}

/** Each variant against its counterpart in an earlier run: the same model and format, or else the same place. */
export function changesSince(
  earlier: Report,
  later: Report,
): (Verdict & { label: string; earlierLabel: string })[] {
  const ratesIn = (label: string, { trials, cases }: Report, index: number) =>
    caseRatesOf(label, trialsOf(index, trials), cases);
  return later.results.flatMap(({ label, model, protocol, dialect }, index) => {
    const isAlike = (other?: VariantName) =>
      other?.model === model && other.protocol === protocol && other.dialect === dialect;
    const alike = isAlike(earlier.results[index]) ? index : earlier.results.findIndex(isAlike);
    const counterpart = alike < 0 ? index : alike;
    const earlierLabel = earlier.results[counterpart]?.label;
    if (earlierLabel === undefined) return [];
    const verdict = verdictOf(
      ratesIn(say`The earlier run`, earlier, counterpart),
      ratesIn(say`This run`, later, index),
      later.results.length,
    );
    return { ...verdict, label, earlierLabel };
  });
}
