import type { Report } from "../evals/report.ts";
import { plainLine } from "./terminal.ts";

const MOST_CONFUSIONS = 5;

const HEADER = [
  "Model",
  "Protocol",
  "Dialect",
  "Grammar",
  "Passed",
  "Rate",
  "95% interval",
  "At once",
  "Repaired",
  "Errors",
  "Tokens in/out",
  "Time",
];

/** A report for a terminal. Tokens and time are means of a trial, and `~` marks an estimate. */
export function evalTable({ results, verdicts }: Report): string {
  const percent = (rate: number) => Math.round(rate * 100);
  const rows = results.map((row) => [
    row.model,
    row.protocol,
    row.dialect ?? "-",
    row.constrained ? (row.constrainedTrials < row.total ? "partly" : "yes") : "no",
    `${row.passed}/${row.total}`,
    row.total > 0 ? `${percent(row.passRate)}%` : "-",
    row.total > 0 ? `${row.interval.map(percent).join("-")}%` : "-",
    String(row.atOnce),
    String(row.afterRepair),
    String(row.errors),
    `${row.estimated ? "~" : ""}${row.inputTokens}/${row.outputTokens}`,
    `${(row.ms / 1000).toFixed(1)} s`,
  ]);
  const widths = HEADER.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]!.length)),
  );
  const lines = [HEADER, ...rows].map((row) =>
    row
      .map((cell, column) => (column < 4 ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!)))
      .join("  "),
  );
  const failures = results.flatMap(({ label, failures: counts }) => {
    const kinds = Object.entries(counts).sort(([, a], [, b]) => b - a);
    return kinds.length > 0
      ? `Failures of ${label}: ${kinds.map(([kind, count]) => `${count} ${kind}`).join(", ")}`
      : [];
  });
  const confusions = results.flatMap(({ label, confusions: pairs }) =>
    pairs
      .slice(0, MOST_CONFUSIONS)
      .map(
        ({ expected = "no call", got = "no call", count }) =>
          `${label}: ${count} × expected ${expected}, got ${got}`,
      ),
  );
  const blocks = [lines, failures, confusions, verdicts.map(({ sentence }) => sentence)].filter(
    (block) => block.length > 0,
  );
  return `${blocks.map((block) => block.map(plainLine).join("\n")).join("\n\n")}\n`;
}
