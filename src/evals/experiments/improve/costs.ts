import { FailureError } from "../../../agent/failure.ts";
import { say } from "../../../agent/say.ts";
import { mostRequests } from "../../run-trial.ts";
import { type Case, questionOf } from "../../suite.ts";
import type { Expense } from "../budget.ts";
import { type ImprovePlan, orderFor, toolsIn, writerOrder } from "./plan.ts";
import { mostGrowth } from "./proposals.ts";
import { splitSuite } from "./split-suite.ts";

const USUAL_ROUNDS = 6;
export const MAX_ROUNDS = 30;
/** The expected tool, and the one that was chosen in its place. */
const TOOLS_A_ROUND = 2;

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

export function costsOf({ suite }: ImprovePlan): { round: number; judging: number } {
  const { tuning, heldOut } = splitSuite(suite);
  const requestsOf = (cases: Case[]) => cases.reduce((sum, testCase) => sum + mostRequests(testCase), 0);
  return { round: TOOLS_A_ROUND + requestsOf(tuning), judging: 2 * requestsOf(heldOut) };
}
