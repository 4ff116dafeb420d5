import { writeJunit } from "./junit.ts";
import type { Report } from "./report.ts";
import type { Trial } from "./run-suite.ts";

/** By the suffix of its file. XML is JUnit's. */
export type ReportFormat = "json" | "csv" | "xml";

/** The text of a report's file. Each form has an entry for each trial, under its case's id. */
export function writeReport(whole: Report, format: ReportFormat): string {
  if (format === "xml") return writeJunit(whole);
  const { cases, questions = [], trials, ...report } = whole;
  if (format === "json")
    return `${JSON.stringify({ ...report, trials: trials.map((trial) => ({ ...trial, case: cases[trial.case], question: questions[trial.case] })) }, undefined, 2)}\n`;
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
      questions[trial.case] ?? "",
    ];
  });
  const header =
    "case,variant,model,protocol,repeat,outcome,kind,detail,reply,input_tokens,output_tokens,ms,dialect,constrained,tokens_estimated,question";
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
