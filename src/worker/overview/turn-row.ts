import { clip } from "../../agent/clip.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import type { Usage } from "../../agent/model.ts";
import { calledKey } from "../../agent/tool.ts";
import type { Finding } from "../../analysis/findings/finding.ts";
import { isFailure, outcomeOf } from "../../analysis/outcome.ts";
import type { Price } from "../../analysis/price.ts";
import { plainText } from "../../analysis/searched-text.ts";
import type { TurnRecord } from "../../analysis/turn-record.ts";
import type { RowFinding, TurnRow } from "./views.ts";

const SHOWN_LENGTH = 160;
const WHOLE_RUN_RULES = ["brokenPrefix", "fillingResult"];
/** These go on for as long as their cause does, and only their start is a problem to step to. */
const LASTING_RULES = ["brokenPrefix", "truncatedPrompt"];

interface Surroundings {
  number: number;
  asked: Message | undefined;
  findings: Finding[];
  /** Those of the turn before. */
  earlierFindings: Finding[];
  price: Price | undefined;
  /** Asked only if the turn has no figures. */
  estimate(): Usage;
}

export function rowOf(record: TurnRecord, surroundings: Surroundings): TurnRow {
  const { message, results } = record;
  const { number, asked, findings, earlierFindings, price } = surroundings;
  const { usage, estimate, failure } = message.turn ?? {};
  const outcome = outcomeOf(message, results);
  const isRepeated = ({ rule, title }: Finding) =>
    LASTING_RULES.includes(rule) && earlierFindings.some((earlier) => earlier.title === title);
  const isProblem = (finding: Finding) =>
    !isRepeated(finding) &&
    (finding.severity === "error" || (finding.severity === "warning" && !finding.standing));
  return {
    messageId: message.id,
    number,
    asked: asked && startOf(textOf(asked)),
    calls: partsOf(message, "tool-call").map((call) => ({
      tool: calledKey(call),
      input: startOf(plainText(call.input)),
    })),
    text: failure?.message ?? startOf(textOf(message)),
    outcome,
    tokens: { ...(usage ?? estimate ?? surroundings.estimate()), estimated: !usage },
    time: timeOf(record),
    price,
    findings: findings.map((finding): RowFinding => ({
      severity: finding.severity,
      title: finding.title,
      ...(WHOLE_RUN_RULES.includes(finding.rule) && { explanation: finding.explanation }),
      ...(isRepeated(finding) && { repeated: true }),
    })),
    isProblem: isFailure(outcome) || findings.some(isProblem),
  };
}

function startOf(text: string): string {
  return clip(text.trimStart(), SHOWN_LENGTH).replace(/\s+/g, " ");
}

/** A transcript stamps a reply as it ends, so the gap since the message before it is about what it took. */
function timeOf({ message, previous }: TurnRecord): TurnRow["time"] {
  const timing = message.turn?.timing;
  if (timing) return { ms: timing.endedAt - timing.startedAt, estimated: false };
  // An edited reply is stamped when it was saved, and has no figures.
  const gap =
    previous && (message.turn?.estimate || message.turn?.usage) ? message.createdAt - previous.createdAt : 0;
  return gap > 0 ? { ms: gap, estimated: true } : undefined;
}
