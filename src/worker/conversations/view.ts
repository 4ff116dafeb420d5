import type { Notice } from "../../agent/failure.ts";
import type { LivePart } from "../../agent/live-reply.ts";
import type { Message } from "../../agent/message.ts";
import type { ModelIdentity } from "../../agent/model.ts";
import type { ReplyDelta } from "../../agent/protocol.ts";
import type { ProtocolName } from "../../agent/settings.ts";
import type { ToolProgress } from "../../agent/tool.ts";
import type { Conversation } from "../../formats/conversation.ts";

export interface LiveTurn {
  /** The id that the finished message will have. */
  messageId: string;
  protocol: ProtocolName;
  model: ModelIdentity;
  setupId?: string;
  startedAt: number;
}

export interface RunState {
  /** Another tab owns the run, and its approvals wait there. */
  elsewhere?: boolean;
  /** Present while a request is under way. */
  turn?: LiveTurn;
  /** The turn's latest notice, until its reply begins. */
  notice?: Notice;
  /** Present while a tool executes. */
  call?: { toolCallId: string; startedAt: number; progress?: ToolProgress };
}

/** A stretch of the open branch. It never starts between a call and its result. */
export interface BranchPage {
  messages: Message[];
  /** How many messages come before these. */
  earlier: number;
  /** For each message that has alternatives: all their ids, its own included, oldest first. */
  siblings: Record<string, string[]>;
}

export interface ConversationView extends BranchPage {
  conversation: Conversation;
  run?: RunState;
  /** The reply of `run.turn` so far. */
  reply: LivePart[];
  /** The number of stored messages that could not be read. */
  damaged: number;
}

export type ConversationEvent = { conversationId: string } &
  /** Replaces everything: sent on opening, and when the branch changes other than by growing. */
  (
    | { type: "view"; view: ConversationView }
    | { type: "header"; conversation: Conversation }
    /** Appended to the branch. If it is the live turn's message, `run.turn` and `reply` are gone. */
    | { type: "message"; message: Message; siblings?: string[] }
    /** A `turn` with a new id, or none, empties `reply`. */
    | { type: "run"; run?: RunState }
    /** Apply each to `reply` with `applyDelta`. */
    | { type: "deltas"; deltas: ReplyDelta[] }
    | { type: "deleted" }
  );

export interface ConversationSummary extends Pick<Conversation, "id" | "title" | "updatedAt" | "pinned"> {
  /** In a search: the text around the first match in a message. */
  excerpt?: string;
}
