import { sortedJson } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import { estimateTokens } from "../../../agent/tokens.ts";
import { settingKey, toolKey } from "../../../agent/tool.ts";
import { briefQuestion } from "../../report.ts";
import type { Count } from "../../statistics.ts";
import type { Case } from "../../suite.ts";
import { FEWEST_TELLING_CASES, isPass, verdictOf, type Verdict } from "../../summarize.ts";
import { type WordingChange, wordingChanges } from "../../wording-changes.ts";
import type { Entry, Ledger } from "../ledger.ts";
import { costsOf, MAX_ROUNDS } from "./costs.ts";
import { nextBriefs } from "./next-briefs.ts";
import { type ImprovePlan, orderFor, toolsIn, type Wordings, writerOrder, writingStep } from "./plan.ts";
import { descriptionIn, type Flaw, flawOf } from "./proposals.ts";
import { splitSuite } from "./split-suite.ts";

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

function countOf(entries: Entry[]): Count {
  return { hits: entries.filter(({ score }) => isPass(score)).length, total: entries.length };
}
