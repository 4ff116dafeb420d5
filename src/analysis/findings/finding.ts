import type { Settings } from "../../agent/settings.ts";
import type { Severity } from "../severity.ts";
import type { TurnRecord } from "../turn-record.ts";
import type { Evidence } from "./evidence.ts";

/** What to do about a finding, as data. Whoever shows the finding carries it out. */
export type Fix = { label: string } & (
  | { kind: "rerun"; /** For `patchSettings`. */ patch: Partial<Settings> }
  | { kind: "reword"; toolKey: string }
  | { kind: "edit-reply" }
  | { kind: "edit-result"; toolCallId: string }
  | { kind: "choose-model" }
  | { kind: "open"; panel: "tools" | "settings" }
);

export interface Observation {
  /** `error`: a call or the reply was lost. `warning`: it probably misled the model. `note`: worth knowing. */
  severity: Severity;
  title: string;
  explanation: string;
  evidence: Evidence;
  fixes: Fix[];
  /** It is about the setup and not the reply, so every turn with that setup has it. */
  standing?: boolean;
  /** The chat gives all such findings one quiet line. */
  aboutDefinitions?: boolean;
  /** The findings that it sums up. */
  details?: Observation[];
  /** The key of the tool that a detail is about. */
  subject?: string;
}

export interface Finding extends Observation {
  rule: string;
}

/** Pure, and silent whenever the record lacks what it needs. */
export type Rule = (turn: TurnRecord) => Observation | Observation[];
