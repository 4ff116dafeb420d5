import type { Part } from "../../agent/message.ts";
import type { Settings } from "../../agent/settings.ts";
import type { Conversation } from "../../formats/conversation.ts";
import type { BranchPage, ConversationSummary, ConversationView } from "./view.ts";

/** Whatever changes a branch is refused with the code `run-under-way` during a run. */
export interface ConversationsApi {
  /** Pinned first, then the latest. With a query: those whose title or messages hold it. */
  list(options: { limit: number; query?: string }): Promise<{ items: ConversationSummary[]; more: boolean }>;
  /**
   * Makes this the conversation that the `conversation` topic reports on, starting with a `view`
   * event. Without an id, or with one that is gone, a new one is opened; it is listed once used.
   */
  open(id?: string): Promise<ConversationView>;
  /** The stretch of the open branch that ends just before a message. */
  earlier(id: string, beforeMessageId: string): Promise<BranchPage>;
  update(id: string, change: Partial<Pick<Conversation, "title" | "pinned" | "draft">>): Promise<void>;
  /** Replaces the given keys, from the next request on. `undefined` unsets an optional one. */
  changeSettings(id: string, change: Partial<Settings>): Promise<void>;
  /** A copy under a new title; with `upToMessageId`, a fork that ends there. Gives the new id. */
  duplicate(id: string, options: { title: string; upToMessageId?: string }): Promise<string>;
  remove(id: string): Promise<void>;
  /** Brings back a conversation that this tab removed within the last minute. */
  undoRemove(id: string): Promise<void>;
  /** Opens the latest branch through a message. */
  switchBranch(id: string, messageId: string): Promise<void>;
  /** Branches with a changed copy of a message, and starts no run. Gives the copy's id. */
  editMessage(id: string, messageId: string, content: Part[]): Promise<string>;
  addCheckpoint(id: string, messageId: string, name: string): Promise<void>;
  removeCheckpoint(id: string, checkpointId: string): Promise<void>;
  /** Returns to the point, with its settings and workspace. Later messages stay as a branch. */
  restoreCheckpoint(id: string, checkpointId: string): Promise<void>;
}
