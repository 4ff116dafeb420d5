import type { Failure } from "../../agent/failure.ts";
import type { Origin } from "../../formats/conversation.ts";
import type { RecorderStatus } from "../../formats/recording/agent-settings.ts";
import type { LaneState } from "../conversations/run-state.ts";

/** One request that passed through the recorder. */
export interface WatchedRequest {
  number: number;
  at: number;
  method: string;
  path: string;
  kind: "turn" | NonNullable<Origin["role"]> | "token-count" | "unread";
  modelId?: string;
  status?: number;
  /** Absent while it is under way. */
  ms?: number;
  brokenBy?: "agent" | "upstream";
  conversationId?: string;
  /** Its reply, once that has ended. */
  messageId?: string;
}

export interface WatchView {
  /** `absent`: no recorder has answered. `stopped`: one had. */
  state: "listening" | "stopped" | "absent";
  recorder?: RecorderStatus;
  /** Why the recording is no longer followed. */
  failure?: Failure;
  requestCount: number;
  /** The latest, newest first. */
  requests: WatchedRequest[];
  /** The conversation of the user's own that began last. */
  newestId?: string;
  /** The replies that are arriving, by conversation. */
  replies: Record<string, LaneState>;
}

declare module "../topics.ts" {
  interface Topics {
    watch: WatchView;
  }
}
