import type { Usage } from "../../agent/model.ts";
import type { Finding } from "../../analysis/findings/finding.ts";
import type { UnusedTools } from "../../analysis/findings/run/tool-spending.ts";
import type { Outcome } from "../../analysis/outcome.ts";
import type { Price } from "../../analysis/price.ts";

export interface RowFinding extends Pick<Finding, "severity" | "title"> {
  /** Only on one that bears on the whole run, and is listed above the table. */
  explanation?: string;
  /** The turn before had it too. */
  repeated?: boolean;
}

export interface TurnRow {
  messageId: string;
  /** From 1. */
  number: number;
  /** The start of what the user said, if this turn is the first to follow it. */
  asked?: string;
  /** `input` is the start of the arguments. */
  calls: { tool: string; input: string }[];
  /** The start of its text, or of its failure. */
  text: string;
  outcome: Outcome;
  /** `estimated`: the endpoint reported none. */
  tokens: Usage & { estimated: boolean };
  /** How long the model took. `estimated`: from the times of the messages, as the request has none. */
  time?: { ms: number; estimated: boolean };
  price?: Price;
  findings: RowFinding[];
  isProblem: boolean;
}

/** The rows that the page has already. */
export interface KnownRows {
  edition: string;
  count: number;
}

export interface OverviewUpdate {
  /** Within one edition rows are only added, and only the last can change. */
  edition: string;
  /** `rows` replace those from this index on. */
  from: number;
  rows: TurnRow[];
  unusedTools?: UnusedTools;
}
