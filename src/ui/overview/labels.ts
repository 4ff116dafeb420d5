import type { Outcome } from "../../analysis/outcome.ts";
import type { TurnRow } from "../../worker/overview/views.ts";
import { t } from "../i18n/index.ts";
import type { Tone } from "../kit/callout.tsx";
import { formatDuration } from "../kit/format.ts";

export const OUTCOMES: Record<Outcome, [label: () => string, tone: Tone]> = {
  "request-failed": [() => t`Request failed`, "danger"],
  "cut-off": [() => t`Reply cut off`, "danger"],
  "bad-call": [() => t`Bad call`, "danger"],
  "call-failed": [() => t`Call failed`, "danger"],
  stopped: [() => t`Stopped`, "neutral"],
  "not-run": [() => t`Not run`, "neutral"],
  "no-result": [() => t`No result`, "neutral"],
  canned: [() => t`Canned`, "neutral"],
  edited: [() => t`Edited`, "neutral"],
  called: [() => t`Done`, "success"],
  answered: [() => t`Answered`, "success"],
};

/** Stands for a figure that is not known. */
const UNKNOWN = "–";

export function timeLabel(time: TurnRow["time"]): string {
  return time ? (time.estimated ? "~" : "") + formatDuration(time.ms) : UNKNOWN;
}

/** Rounded down, so that 100% means all of it. */
export function shareLabel(share: number | undefined): string {
  return share === undefined ? UNKNOWN : `${Math.floor(100 * Math.min(1, share))}%`;
}
