import type { TurnRecord } from "../turn-record.ts";
import type { Finding } from "./finding.ts";
import { applyRules } from "./index.ts";
import { brokenPrefix, type Succession } from "./run/broken-prefix.ts";
import { failedCall } from "./run/failed-call.ts";
import { fillingResult } from "./run/filling-result.ts";

/** What the overview and the inspector tell of a turn's place in its run. The chat leaves these out. */
export async function runFindingsOf(
  turn: TurnRecord,
  succession: Succession | undefined,
): Promise<Finding[]> {
  const broken = succession ? await brokenPrefix(succession) : [];
  return [
    ...applyRules({ failedCall, fillingResult }, turn),
    ...broken.map((observation) => ({ rule: "brokenPrefix", ...observation })),
  ];
}
