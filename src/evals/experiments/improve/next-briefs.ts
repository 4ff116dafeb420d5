import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import type { Case } from "../../suite.ts";
import type { Entry } from "../ledger.ts";
import type { Brief } from "./proposals.ts";

/** For the tools of the commonest confusion, among those that have had the fewest tries. It counts that try. */
export function nextBriefs(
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
