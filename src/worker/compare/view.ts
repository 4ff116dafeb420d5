import type { Failure } from "../../agent/failure.ts";
import type { Message } from "../../agent/message.ts";
import type { ReplyDelta } from "../../agent/protocol.ts";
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
  /** The `toolCallId` of whatever it asks the user. */
  askId: string;
  failure?: Failure;
}

export interface Comparison {
  conversationId: string;
  /** The user's last words before the columns part. */
  question: string;
  columns: Column[];
}

export type CompareEvent =
  | { type: "started"; comparison: Comparison }
  /** It also ends the reply that was streaming. */
  | { type: "column"; index: number; column: Column }
  | { type: "deltas"; index: number; deltas: ReplyDelta[] };

declare module "../topics.ts" {
  interface Topics {
    compare: CompareEvent;
  }
}
