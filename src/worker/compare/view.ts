import type { Failure } from "../../agent/failure.ts";
import type { Message } from "../../agent/message.ts";
import type { Finding } from "../../analysis/findings/finding.ts";
import type { Variant } from "../../evals/run-trial.ts";

export interface Column {
  variant: Variant;
  status: "running" | "completed" | "aborted" | "failed";
  /** Its own, from the first reply on. */
  messages: Message[];
  /** Those of its tool messages whose result was recorded earlier, or in another column. */
  reused: string[];
  findings: Pick<Finding, "severity" | "title" | "explanation">[];
  /** Also the `toolCallId` of whatever it asks the user, since columns may give their calls the same ids. */
  laneId: string;
  failure?: Failure;
}

export interface Comparison {
  conversationId: string;
  /** The user's last words before the columns part. */
  question: string;
  columns: Column[];
}

export type CompareEvent =
  { type: "started"; comparison: Comparison } | { type: "column"; conversationId: string; column: Column };

declare module "../topics.ts" {
  interface Topics {
    compare: CompareEvent;
  }
}
