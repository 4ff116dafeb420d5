import type { AuditFinding } from "../../analysis/audit/index.ts";
import { t } from "../i18n/index.ts";
import type { Tone } from "../kit/callout.tsx";

export const SEVERITIES: Record<AuditFinding["severity"], { label: () => string; tone: Tone }> = {
  error: { label: () => t`error`, tone: "danger" },
  warning: { label: () => t`warning`, tone: "warning" },
  note: { label: () => t`note`, tone: "neutral" },
};

/** That of the gravest, which the audit lists first. */
export function toneOf([gravest]: readonly AuditFinding[]): Tone {
  return gravest ? SEVERITIES[gravest.severity].tone : "success";
}

export function countOf({ length }: readonly AuditFinding[]): string {
  return length === 0 ? t`No findings` : length === 1 ? t`1 finding` : t`${length} findings`;
}
