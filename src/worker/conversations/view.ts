import type { Message } from "../../agent/message.ts";
import type { Conversation, Origin } from "../../formats/conversation.ts";
import type { RunChange, RunState } from "./run-state.ts";

/** A stretch of the open branch. It never starts between a call and its result. */
export interface BranchPage {
  messages: Message[];
  /** How many messages come before these. */
  earlier: number;
  /** For each message that has alternatives: all their ids, its own included, oldest first. */
  siblings: Record<string, string[]>;
}

/** What there is besides the open branch. */
export interface Forks {
  hasFork: boolean;
  /** The messages after its end, on the path that was taken last. */
  following?: { firstId: string; count: number };
}

export interface ConversationView extends BranchPage, Forks {
  conversation: Conversation;
  run?: RunState;
  /** The number of stored messages that could not be read. */
  damaged: number;
}

export type ConversationEvent = { conversationId: string } &
  /** Replaces everything: sent on opening, and when the branch changes other than by growing. */
  (
    | { type: "view"; view: ConversationView }
    | { type: "header"; conversation: Conversation }
    /** Appended to the branch. */
    | { type: "message"; message: Message }
    /** These messages are alternatives to each other, oldest first. */
    | { type: "siblings"; ids: string[] }
    | ({ type: "forks" } & Forks)
    | RunChange
    | { type: "deleted" }
  );

export interface SearchHit {
  messageId: string;
  /** The text around the match. */
  excerpt: string;
  /** What matched, in lower case. */
  words: string[];
}

export interface ConversationSummary extends Pick<
  Conversation,
  "id" | "title" | "updatedAt" | "pinned" | "leafId"
> {
  role?: Origin["role"];
  /** In a search that the title alone does not satisfy. */
  hit?: SearchHit;
}
