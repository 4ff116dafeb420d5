import type { Failure } from "../agent/failure.ts";
import type { FileChanges, Message } from "../agent/message.ts";
import type { Settings, Setup } from "../agent/settings.ts";
import type { WireRecord } from "../wire/exchange.ts";

/** A named point to return to. Its workspace follows from its branch and `pendingFiles`. */
export interface Checkpoint {
  id: string;
  name: string;
  messageId: string;
  settings: Settings;
  pendingFiles?: FileChanges;
  createdAt: number;
}

export interface RunEnding {
  /** `interrupted`: the tab or the worker went away during the run. */
  status: "completed" | "aborted" | "failed" | "interrupted";
  /** The leaf at which it ended. */
  messageId?: string;
  failure?: Failure;
}

/** Where an imported or recorded conversation came from, and what of it could not be read. */
export interface Origin {
  format: string;
  label?: string;
  omissions: string[];
  /** Set when it is not the user's own: an agent's helper, or a request on the side, such as for a title. */
  role?: "sub-agent" | "side-request";
  /** The setup of its last request, from which the conversation's settings began. */
  setupId?: string;
  /** That request, if no reply to it is known: the message that has its exchange, and the last one that it holds. */
  unanswered?: { messageId: string; afterId: string };
}

/** Where the browser that exported a conversation reached one of its MCP servers. It grants nothing. */
export interface NamedServer {
  name: string;
  /** With bullets for what may be a credential. */
  url: string;
  /** The address is that of a bridge, whose command and key are left out. */
  bridged?: boolean;
}

/** The part of a conversation that changes. Everything else is only ever added to. */
export interface Conversation {
  id: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  pinned?: boolean;
  /** When it went to the bin. */
  deletedAt?: number;
  /** It was left with something typed into a form, so it is listed although it may hold nothing else. */
  kept?: boolean;
  /** The end of the open branch. */
  leafId?: string;
  /** For each fork that the open branch has passed: the message by which it last did. */
  takenIds?: string[];
  settings: Settings;
  draft?: string;
  checkpoints: Checkpoint[];
  /** Workspace changes that no message carries yet. */
  pendingFiles?: FileChanges;
  lastRun?: RunEnding;
  origin?: Origin;
  /** Written by an export. */
  servers?: NamedServer[];
}

/** A whole conversation: what a snapshot holds, an importer gives and the database stores. */
export interface ConversationData {
  conversation: Conversation;
  /** Every branch, parents before their children. */
  messages: Message[];
  setups: Setup[];
  wire: WireRecord;
}
