import { toolKey } from "../../agent/tool.ts";
import { type Evidence, quote } from "../../analysis/findings/evidence.ts";
import { describeImprovement, type Improvement } from "../../evals/experiments/improve/improve-wording.ts";
import type { Entry } from "../../evals/experiments/ledger.ts";
import { expectedTool, type Miss } from "../../evals/experiments/why/explain-miss.ts";
import { type Request, type RequestPiece, sourceText } from "../../evals/experiments/why/request-pieces.ts";
import { describeControl, describeSearch, type Explanation } from "../../evals/experiments/why/sentences.ts";
import { isPass } from "../../evals/summarize.ts";
import { writeChanges } from "../../evals/wording-changes.ts";
import type { StoredExperiment, Task } from "./experiment-store.ts";

/** Trials in a row that tried the same thing. */
export interface Step {
  name: string;
  trials: TrialView[];
}

export interface TrialView extends Pick<Entry, "called" | "isForWriter"> {
  index: number;
  /** It made the expected call, or passed its case. */
  outcome: "hit" | "miss" | "error";
}

export interface Conclusion {
  sentence: string;
  control?: string;
  /** The pieces to blame where they stand in the request, each with words to find it by. */
  culprits: { evidence: Evidence; search: string }[];
}

export interface WhyView {
  /** The expected tool. */
  tool: { name: string; server?: string };
  conclusions: Conclusion[];
  /** Its conclusions are confirmed causes. */
  isExplained: boolean;
  /** The miss is real, so a better description might help. */
  pointsAtWording: boolean;
}

export interface ExperimentView extends StoredExperiment {
  spent: { requests: number; inputTokens: number; outputTokens: number };
  steps: Step[];
  /** It has its answer, and more requests would not change it. */
  isFinished: boolean;
  why?: WhyView;
  improvement?: Improvement & { sentence: string; diff: string };
}

export function viewOf(experiment: StoredExperiment, task: Task, entries: readonly Entry[]): ExperimentView {
  const { result } = experiment;
  const explanation = result && "findings" in result ? result : undefined;
  const improvement = result && "proposals" in result ? result : undefined;
  const expected = task.kind === "why" ? toolKey(expectedTool(task.miss)) : undefined;
  const sum = (field: keyof ExperimentView["spent"]) =>
    entries.reduce((total, entry) => total + entry[field], 0);
  return {
    ...experiment,
    spent: { requests: sum("requests"), inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") },
    steps: stepsOf(entries, expected),
    isFinished: result !== undefined && !explanation?.isCutShort,
    why: task.kind === "why" ? whyViewOf(task.miss, explanation) : undefined,
    improvement: improvement && {
      ...improvement,
      sentence: describeImprovement(improvement),
      diff: writeChanges(improvement.judged?.changes ?? []),
    },
  };
}

/** With `expected` the entries are Why's, and otherwise they are of a suite's cases. */
function stepsOf(entries: readonly Entry[], expected: string | undefined): Step[] {
  const steps: Step[] = [];
  for (const [index, entry] of entries.entries()) {
    const { step, key, called, isForWriter, score } = entry;
    // Two changes may read alike, such as leaving out either half of the tools.
    const isSame =
      expected === undefined ? step === entries[index - 1]?.step : key === entries[index - 1]?.key;
    const isHit = expected === undefined ? isPass(score) : called.includes(expected);
    if (!isSame) steps.push({ name: step, trials: [] });
    const outcome = score.outcome === "error" ? "error" : isHit ? "hit" : "miss";
    steps.at(-1)!.trials.push({ index, called, isForWriter, outcome });
  }
  return steps;
}

function whyViewOf(miss: Miss, explanation: Explanation | undefined): WhyView {
  const { name, server } = expectedTool(miss);
  const findings = explanation?.findings ?? [];
  return {
    tool: { name, server },
    conclusions: (explanation ? describeSearch(explanation, toolKey({ name, server })) : []).map(
      (sentence, at) => ({
        sentence,
        control: findings[at] && describeControl(findings[at]),
        culprits: findings[at]?.causes.flatMap((cause) => culpritOf(cause, miss.request) ?? []) ?? [],
      }),
    ),
    isExplained: findings.length > 0,
    pointsAtWording:
      explanation !== undefined &&
      explanation.repeats.hits < explanation.repeats.total &&
      !explanation.isCutShort,
  };
}

function culpritOf(piece: RequestPiece, request: Request): Conclusion["culprits"][number] | undefined {
  // The search box holds one line.
  const search = piece.text.trim().split("\n", 1)[0]!.slice(0, 200);
  switch (piece.kind) {
    case "tool": {
      const { description = "" } = request.tools.find((tool) => toolKey(tool) === piece.key) ?? {};
      return { search, evidence: quote("definition", `${piece.text}: ${description}`, 0, piece.text.length) };
    }
    case "system": {
      const { source, start } = piece.spans[0]!;
      const prompt = sourceText(request, source);
      const at = prompt.indexOf(piece.text, start);
      return { search, evidence: quote("request", prompt, at, at + piece.text.length) };
    }
    case "message":
      return { search, evidence: quote("request", piece.text) };
    case "protocol":
      return undefined;
  }
}
