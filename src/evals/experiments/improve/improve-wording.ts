import { FailureError } from "../../../agent/failure.ts";
import { sortedJson } from "../../../agent/json.ts";
import { reworded } from "../../../agent/reword.ts";
import { say } from "../../../agent/say.ts";
import type { ModelChoice, Settings } from "../../../agent/settings.ts";
import { estimateTokens } from "../../../agent/tokens.ts";
import { settingKey, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import type { RunnableSuite } from "../../follow-server.ts";
import { allToolsOf } from "../../read-suite.ts";
import { briefQuestion } from "../../report.ts";
import { mostRequests, USUAL_MAX_TOKENS, type Variant } from "../../run-trial.ts";
import type { Count } from "../../statistics.ts";
import { type Case, questionOf } from "../../suite.ts";
import { FEWEST_TELLING_CASES, isPass, verdictOf, type Verdict } from "../../summarize.ts";
import { type WordingChange, wordingChanges } from "../../wording-changes.ts";
import { type Expense, tokenLimitOf } from "../budget.ts";
import type { Entry, Ledger, Order } from "../ledger.ts";
import { type Brief, descriptionIn, type Flaw, flawOf, messagesFor, mostGrowth } from "./proposals.ts";
import { splitSuite } from "./split-suite.ts";

const USUAL_ROUNDS = 6;
const MAX_ROUNDS = 30;
/** The expected tool, and the one that was chosen in its place. */
const TOOLS_A_ROUND = 2;

type Wordings = Settings["tools"];

export interface ImprovePlan {
  suite: RunnableSuite;
  /** What is measured, with the wording to begin from. */
  variant: Variant;
  /** The model that proposes descriptions. */
  writer?: ModelChoice;
}

export interface Proposal {
  round: number;
  tool: string;
  description: string;
  /** Why it was dropped untried, or how its round did on the tuning cases. */
  fate: Flaw | "kept" | "no-better";
  passed?: number;
}

export interface Improvement {
  proposals: Proposal[];
  /** Of the tuning cases. */
  tuning: { before: Count; after: Count };
  /** Absent if no candidate did better there, so none was judged. */
  judged?: {
    wordings: Wordings;
    changes: WordingChange[];
    /** Of the held-out cases. */
    before: Count;
    after: Count;
    verdict: Verdict;
    worse: { id: string; question: string }[];
    /** What the new descriptions add to each request, by our own count. */
    addedTokens: number;
  };
  isGain: boolean;
}

/** Has a model rewrite the descriptions behind a suite's failures, a confusion at a time, and judges the best once. */
export async function improveWording(plan: ImprovePlan, ledger: Ledger): Promise<Improvement> {
  const { tuning, heldOut } = splitSuite(plan.suite);
  const { round: aRound, judging } = costsOf(plan);
  const run = async (step: string, cases: Case[], wordings: Wordings) => {
    const entries: Entry[] = [];
    for (const testCase of cases) entries.push(await ledger.ask(orderFor(plan, step, testCase, wordings)));
    return entries;
  };

  // A case may bring its own tools, and the writer must not read those of a held-out one.
  const seen = { ...plan, suite: { ...plan.suite, cases: tuning } };
  const start = plan.variant.tools ?? {};
  const first = await run(say`Tuning cases, the present wording`, tuning, start);
  let best = { wordings: start, entries: first };
  const proposals: Proposal[] = [];
  const tries = new Map<string, number>();
  const tried = new Set([sortedJson(start)]);
  const judgingStep = say`Held-out cases, the present wording`;
  // Once the held-out cases have been seen, a higher cap only serves to finish judging.
  const goesOn = (round: number) =>
    ledger.hasBegun(writingStep(round)) || (!ledger.hasBegun(judgingStep) && ledger.left >= aRound + judging);
  for (let round = 1; round <= MAX_ROUNDS && goesOn(round); round++) {
    const briefs = nextBriefs(toolsIn(seen, best.wordings), tuning, best.entries, tries);
    if (briefs.length === 0) break;
    let { wordings } = best;
    const usable: Omit<Proposal, "fate">[] = [];
    for (const brief of briefs) {
      const { tool } = brief;
      const description = descriptionIn((await ledger.ask(writerOrder(plan, round, brief))).text, tool);
      const proposal = { round, tool: tool.name, description };
      const tools = toolsIn(seen, start);
      const own = tools.find((it) => toolKey(it) === toolKey(tool))!;
      const flaw = description === tool.description ? "empty" : flawOf(description, own, tuning, tools);
      if (flaw) proposals.push({ ...proposal, fate: flaw });
      else {
        usable.push(proposal);
        wordings = { ...wordings, [settingKey(tool)]: { ...wordings[settingKey(tool)], description } };
      }
    }
    // A writer may repeat itself, and a second try could only win by luck.
    if (tried.has(sortedJson(wordings))) {
      for (const proposal of usable) proposals.push({ ...proposal, fate: "empty" });
      continue;
    }
    tried.add(sortedJson(wordings));
    const entries = await run(say`Tuning cases, candidate ${round}`, tuning, wordings);
    const passed = countOf(entries).hits;
    const isBetter = passed > countOf(best.entries).hits;
    for (const proposal of usable)
      proposals.push({ ...proposal, passed, fate: isBetter ? "kept" : "no-better" });
    if (isBetter) best = { wordings, entries };
  }

  const searched = { proposals, tuning: { before: countOf(first), after: countOf(best.entries) } };
  if (best.wordings === start) return { ...searched, isGain: false };
  const before = await run(judgingStep, heldOut, start);
  const after = await run(say`Held-out cases, the new wording`, heldOut, best.wordings);
  const judged = judge(plan, best.wordings, heldOut, before, after);
  return { ...searched, judged, isGain: judged.verdict.clear && judged.after.hits > judged.before.hits };
}

export function describeImprovement({ isGain, judged, tuning }: Improvement): string {
  if (tuning.before.hits === tuning.before.total)
    return say`No clear gain: every tuning case passes already, so there was no failure to learn from.`;
  if (!judged)
    return say`No clear gain: no candidate passed more of the tuning cases than the present wording.`;
  const [{ before, after }, { total }] = [judged, judged.before];
  if (total - before.hits < FEWEST_TELLING_CASES)
    return say`No clear gain: of ${total} held-out cases, the new wording passes ${after.hits} and the present one ${before.hits}. Fewer than six failed, so no gain could have shown: add harder cases.`;
  return isGain
    ? say`A clear gain: of ${total} held-out cases, the new wording passes ${after.hits} and the present one ${before.hits}.`
    : say`No clear gain: of ${total} held-out cases, the new wording passes ${after.hits} and the present one ${before.hits}.`;
}

/** The caps that allow one round and the usual number. Throws if the suite is too small to tell. */
export function capsOf(plan: ImprovePlan): { least: number; usual: number } {
  const { round, judging } = costsOf(plan);
  const fixed = round - TOOLS_A_ROUND + judging;
  return { least: fixed + round, usual: fixed + USUAL_ROUNDS * round };
}

/** Throws if the cap allows no round. */
export function expensesOfImprove(plan: ImprovePlan, cap: number): Expense[] {
  const { least } = capsOf(plan);
  if (cap < least)
    throw new FailureError({
      code: "cap-too-low",
      message: say`A cap of ${cap} requests is too low to try and judge even one candidate.`,
      remedy: say`Allow at least ${least}.`,
    });
  const { cases } = plan.suite;
  const tools = toolsIn(plan, plan.variant.tools ?? {}).sort(
    (a, b) => b.description.length - a.description.length,
  );
  const wordiest = cases.toSorted((a, b) => questionOf(b).length - questionOf(a).length);
  const longest = { tool: tools[0]!, rivals: tools.slice(1, 2), missed: wordiest, taken: wordiest };
  const growthOf = (count: number) => tools.slice(0, count).reduce((sum, tool) => sum + mostGrowth(tool), 0);
  const rounds = 1 + Math.floor((cap - least) / (costsOf(plan).round - TOOLS_A_ROUND));
  return [
    {
      requests: cap - 1,
      orders: cases.map((testCase) => orderFor(plan, "", testCase, plan.variant.tools ?? {})),
      growth: growthOf(TOOLS_A_ROUND * rounds),
    },
    {
      // A round whose descriptions are all dropped costs nothing else, so there may be many.
      requests: TOOLS_A_ROUND + Math.min(TOOLS_A_ROUND * (MAX_ROUNDS - 1), cap - least),
      orders: [writerOrder(plan, 0, longest)],
      growth: growthOf(TOOLS_A_ROUND),
    },
  ];
}

function costsOf({ suite }: ImprovePlan): { round: number; judging: number } {
  const { tuning, heldOut } = splitSuite(suite);
  const requestsOf = (cases: Case[]) => cases.reduce((sum, testCase) => sum + mostRequests(testCase), 0);
  return { round: TOOLS_A_ROUND + requestsOf(tuning), judging: 2 * requestsOf(heldOut) };
}

/** For the tools of the commonest confusion, among those that have had the fewest tries. It counts that try. */
function nextBriefs(
  tools: ToolDefinition[],
  cases: Case[],
  entries: Entry[],
  tries: Map<string, number>,
): Brief[] {
  const named = (key: string | undefined) => tools.find((tool) => toolKey(tool) === key);
  const failures = cases.flatMap((testCase, at) => {
    const { score, called } = entries[at]!;
    if (score.outcome !== "failed" || score.kind === "tool-gone") return [];
    const wanted = testCase.expect.calls?.map(toolKey) ?? [];
    const expected = named(wanted.find((key) => !called.includes(key)) ?? wanted[0]);
    const got = named(called.find((key) => !wanted.includes(key)));
    const involved = [expected, got].filter((tool) => tool !== undefined);
    return involved.length > 0
      ? { testCase, expected, got, involved, pair: involved.map(toolKey).join() }
      : [];
  });
  const size = (pair: string) => failures.filter((failure) => failure.pair === pair).length;
  const [next] = failures.toSorted(
    (a, b) => (tries.get(a.pair) ?? 0) - (tries.get(b.pair) ?? 0) || size(b.pair) - size(a.pair),
  );
  if (!next) return [];
  tries.set(next.pair, (tries.get(next.pair) ?? 0) + 1);
  return next.involved.map((tool) => ({
    tool,
    rivals: next.involved.filter((other) => other !== tool),
    missed: failures.filter(({ expected }) => expected === tool).map(({ testCase }) => testCase),
    taken: failures.filter(({ got }) => got === tool).map(({ testCase }) => testCase),
  }));
}

function judge(plan: ImprovePlan, wordings: Wordings, cases: Case[], before: Entry[], after: Entry[]) {
  const ratesOf = (label: string, entries: Entry[]) => ({
    label,
    rates: new Map(cases.map(({ id }, at) => [id, Number(isPass(entries[at]!.score))])),
  });
  const verdict = verdictOf(ratesOf(say`The present wording`, before), ratesOf(say`The new wording`, after));
  const changes = wordingChanges(toolsIn(plan, plan.variant.tools ?? {}), wordings);
  return {
    wordings,
    changes,
    before: countOf(before),
    after: countOf(after),
    verdict,
    worse: cases
      .filter(({ id }) => verdict.worse.includes(id))
      .map((it) => ({ id: it.id, question: briefQuestion(it) })),
    addedTokens: changes.reduce(
      (sum, change) => sum + estimateTokens(change.after) - estimateTokens(change.before),
      0,
    ),
  };
}

function toolsIn({ suite }: ImprovePlan, wordings: Wordings): ToolDefinition[] {
  return allToolsOf(suite).map((tool) => reworded(tool, wordings[settingKey(tool)]));
}

function countOf(entries: Entry[]): Count {
  return { hits: entries.filter(({ score }) => isPass(score)).length, total: entries.length };
}

function orderFor({ suite, variant }: ImprovePlan, step: string, testCase: Case, tools: Wordings): Order {
  const sampling = { ...variant.sampling, maxTokens: tokenLimitOf(variant.sampling) };
  return { step, key: `${step} ${testCase.id}`, suite, testCase, variant: { ...variant, sampling, tools } };
}

function writingStep(round: number): string {
  return say`Writing candidate ${round}`;
}

function writerOrder({ suite, writer }: ImprovePlan, round: number, brief: Brief): Order {
  const step = writingStep(round);
  return {
    step,
    key: `${step} ${toolKey(brief.tool)}`,
    isForWriter: true,
    suite: { ...suite, serverInstructions: undefined },
    testCase: { id: brief.tool.name, tools: [], messages: messagesFor(brief), expect: { calls: [] } },
    // With no tool on offer, function calling adds nothing to the request.
    variant: { protocol: "native", model: writer, sampling: { maxTokens: 2 * USUAL_MAX_TOKENS } },
  };
}
