import { FailureError } from "../../../agent/failure.ts";
import { sortedJson } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { allToolsOf, toolsOf } from "../../read-suite.ts";
import type { Case, Suite } from "../../suite.ts";
import { FEWEST_TELLING_CASES } from "../../summarize.ts";

/** Half are held out: enough for a clear gain, a case with no call and one of a rival tool. */
const FEWEST_CASES = 2 * (FEWEST_TELLING_CASES + 2);

export interface Split {
  /** The writer reads their failures, and they choose among its candidates. */
  tuning: Case[];
  /** They judge the chosen one, and nothing else. */
  heldOut: Case[];
}

/** Deals the cases of each expectation to the two halves in turn. Throws if the held-out half could show no gain. */
export function splitSuite(suite: Suite): Split {
  // A copy of a tuning case would not be held out, and copies of one case would pass for several proofs.
  const cases = [
    ...new Map(suite.cases.map((it) => [sortedJson([it.messages, it.systemPrompt, it.tools]), it])).values(),
  ];
  const tooSmall = (message: string, remedy: string) =>
    new FailureError({ code: "suite-too-small", message, remedy });
  if (cases.length < FEWEST_CASES)
    throw tooSmall(
      say`This suite has too few cases (${cases.length}) to tell a better wording from chance.`,
      say`Give it at least ${FEWEST_CASES}; 40 or more are better.`,
    );

  // Those with no call sort first, so one of them is always held out.
  const sorted = cases
    .map((testCase) => ({ testCase, kind: kindOf(testCase) }))
    .sort((a, b) => a.kind.localeCompare(b.kind, "en"));
  const held = new Set(sorted.filter((_, at) => at % 2 === 0).map(({ testCase }) => testCase));
  if (sorted[0]?.kind !== "")
    throw tooSmall(
      say`This suite has no case that expects no call, so a wording that is always chosen would pass for a better one.`,
      say`Add a few questions that need no tool.`,
    );
  const expected = new Set([...held].flatMap(({ expect }) => expect.calls?.map(toolKey) ?? []));
  if (expected.size < Math.min(2, allToolsOf(suite).length))
    throw tooSmall(
      say`This suite has too few cases of other tools, so a wording that takes their calls would pass for a better one.`,
      say`Add a few questions for each look-alike tool.`,
    );
  const [tuning, heldOut] = [cases.filter((it) => !held.has(it)), cases.filter((it) => held.has(it))];
  const tuned = new Set(tuning.flatMap((it) => toolsOf(it, suite).map(toolKey)));
  const telling = heldOut.filter((it) => toolsOf(it, suite).some((tool) => tuned.has(toolKey(tool))));
  if (telling.length < FEWEST_TELLING_CASES)
    throw tooSmall(
      say`The cases of this suite share too few tools, so a description learnt from some could not be judged on others.`,
      say`Add several questions for each tool.`,
    );
  return { tuning, heldOut };
}

function kindOf({ expect: { calls, forbidden = [] } }: Case): string {
  return calls?.length === 0 ? "" : `${calls?.map(toolKey).join() ?? "any"} ${forbidden.length > 0}`;
}
