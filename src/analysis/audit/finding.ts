import type { Severity } from "../severity.ts";

export interface AuditFinding {
  /** Stable and kebab-case. */
  rule: string;
  /** The tool's own name. */
  tool: string;
  /** The tool's server, if its definition names one. */
  server?: string;
  /** `error`: the tool is unsafe or cannot be called. `warning`: it may mislead a model. `note`: it could be clearer. */
  severity: Severity;
  /** What is wrong. */
  message: string;
  /** What to write instead. */
  remedy: string;
  at?: Place;
}

/** The text that a finding points at. */
export interface Place {
  /** Such as `description` or `inputSchema.properties.path.description`. */
  path: string;
  /** An excerpt, in which `start` and `end` mark the culprit. */
  text: string;
  start: number;
  end: number;
}
