import { say } from "../agent/say.ts";
import type { CallFormat } from "../agent/settings.ts";
import { writeJunit } from "./junit.ts";
import type { Trial } from "./run-suite.ts";
import { caseRatesOf, summarize, verdictOf, type Summary, type Verdict } from "./summarize.ts";

export interface VariantName extends CallFormat {
  label: string;
  model: string;
}

export interface Report {
  suite: string;
  cases: string[];
  results: (VariantName & Summary)[];
  /** Each later variant against the first. */
  verdicts: Verdict[];
  trials: Trial[];
}

export function reportOf(
  suite: string,
  cases: string[],
  variants: readonly VariantName[],
  trials: Trial[],
): Report {
  const [first, ...others] = variants.map(({ label }, index) =>
    caseRatesOf(label, trialsOf(index, trials), cases),
  );
  return {
    suite,
    cases,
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

/** By the suffix of its file. XML is JUnit's. */
export type ReportFormat = "json" | "csv" | "xml";

/** The text of a report's file. Each form has an entry for each trial, under its case's id. */
export function writeReport(whole: Report, format: ReportFormat): string {
  if (format === "xml") return writeJunit(whole);
  const { cases, trials, ...report } = whole;
  if (format === "json")
    return `${JSON.stringify({ ...report, trials: trials.map((trial) => ({ ...trial, case: cases[trial.case] })) }, undefined, 2)}\n`;
  const rows = trials.map((trial) => {
    const { label, model, protocol, dialect = "" } = report.results[trial.variant]!;
    const position = [cases[trial.case]!, label, model, protocol, trial.repeat + 1];
    const spent = [trial.inputTokens, trial.outputTokens, trial.ms];
    return [
      ...position,
      trial.outcome,
      ...causeOf(trial),
      ...spent,
      dialect,
      String(trial.constrained ?? false),
      String(trial.estimated ?? false),
    ];
  });
  const header =
    "case,variant,model,protocol,repeat,outcome,kind,detail,reply,input_tokens,output_tokens,ms,dialect,constrained,tokens_estimated";
  // Without the byte order mark, Excel misreads anything but ASCII.
  return `\uFEFF${[header, ...rows.map((row) => row.map(csvField).join(","))].join("\r\n")}\r\n`;
}

function causeOf(trial: Trial): [kind: string, detail: string, reply: string] {
  if (trial.outcome === "failed") return [trial.kind, trial.detail, trial.reply];
  return trial.outcome === "error" ? [trial.failure.code, trial.failure.message, ""] : ["", "", ""];
}

/** A spreadsheet runs a cell that starts like a formula, and a model wrote some of these. */
function csvField(value: string | number): string {
  if (typeof value === "number") return String(value);
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return /^[\w.-]*$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}
