import type { Report } from "./report.ts";
import type { Trial } from "./run-suite.ts";

/** A report as JUnit XML, which CI services show: a suite for each variant, and a test for each trial. */
export function writeJunit({ suite, cases, questions = [], results, trials }: Report): string {
  const hasRepeats = trials.some(({ repeat }) => repeat > 0);
  const suites = results.flatMap(({ label, passed, total, errors }, variant) => {
    const name = `${suite}: ${label}`;
    const tests = trials
      .filter((trial) => trial.variant === variant)
      .map((trial) => {
        const id = cases[trial.case] + (hasRepeats ? ` #${trial.repeat + 1}` : "");
        return `    <testcase${attributes({ classname: name, name: id, time: trial.ms / 1000 })}>${causeOf(trial, questions[trial.case])}</testcase>`;
      });
    const counts = { name, tests: total + errors, failures: total - passed, errors };
    return [`  <testsuite${attributes(counts)}>`, ...tests, "  </testsuite>"];
  });
  return ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>", ...suites, "</testsuites>", ""].join(
    "\n",
  );
}

function causeOf(trial: Trial, question?: string): string {
  if (trial.outcome === "failed") {
    const body = question ? `Asked: ${question}\nReplied: ${trial.reply}` : trial.reply;
    return `<failure${attributes({ type: trial.kind, message: trial.detail })}>${escape(body)}</failure>`;
  }
  return trial.outcome === "error"
    ? `<error${attributes({ type: trial.failure.code, message: trial.failure.message })}/>`
    : "";
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escape(String(value))}"`)
    .join("");
}

/** A model wrote some of it. XML cannot hold most control characters in any spelling. */
function escape(text: string): string {
  return text
    .replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}
