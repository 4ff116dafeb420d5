import type { DBSchema, IDBPDatabase } from "idb";
import type { LivePart } from "../agent/live-reply.ts";
import type { Message, Turn } from "../agent/message.ts";
import type { Setup } from "../agent/settings.ts";
import type { Conversation } from "../formats/conversation.ts";
import type { Exchange, Piece, RpcRecord } from "../wire/exchange.ts";

/** How far one branch of a run had come. */
export interface JournalEntry {
  /** The last message that the branch had. */
  leafId?: string;
  reply?: Pick<Turn, "protocol" | "dialect" | "model" | "setupId"> & { messageId: string; parts: LivePart[] };
  /** The call whose tool had started. */
  toolCallId?: string;
}

/**
 * Rewritten during a run, so one that is left over afterwards shows a crash. The open branch's entry
 * also stands at the top, where release 0.1, which knows no `lanes`, writes and reads it.
 */
export type Journal = JournalEntry & { savedAt: number; lanes?: JournalEntry[] };

/** Whether the branch that ends at `leafId` has a failed turn. It is worked out again when it is missing. */
export interface FailureMark {
  leafId: string;
  failed: boolean;
}

/** Every key starts with its conversation's id, so one range finds or deletes them all. */
export interface Schema extends DBSchema {
  conversations: {
    key: string;
    /** `rank` orders the list; a conversation without one is not listed. */
    value: { conversation: Conversation; rank?: number; mark?: FailureMark };
    indexes: { rank: number };
  };
  /** The position keeps their order, and the id keeps two tabs from taking the same key. */
  messages: { key: [conversationId: string, position: number, id: string]; value: Message };
  setups: { key: [conversationId: string, id: string]; value: Setup };
  pieces: { key: [conversationId: string, id: string]; value: Piece };
  exchanges: {
    key: [conversationId: string, messageId: string, position: number, id: string];
    value: Exchange;
  };
  rpc: { key: [conversationId: string, messageId: string, position: number, id: string]; value: RpcRecord };
  journals: { key: string; value: Journal };
  profile: {
    key: [collection: string, key: string];
    value: { collection: string; key: string; value: unknown };
  };
}

export type Connection = IDBPDatabase<Schema>;

export const DATABASE_NAME = "wireloupe";

export const RECORD_STORES = ["messages", "setups", "pieces", "exchanges", "rpc"] as const;

/** Step n takes the database from version n to n + 1. A released step never changes. */
export const MIGRATIONS: ((db: Connection) => void)[] = [
  (db) => {
    db.createObjectStore("conversations", { keyPath: "conversation.id" }).createIndex("rank", "rank");
    for (const name of ["messages", "setups", "pieces", "exchanges", "rpc", "journals"] as const)
      db.createObjectStore(name);
    db.createObjectStore("profile", { keyPath: ["collection", "key"] });
  },
];

/** All keys that begin with these parts. An array sorts after every string and number. */
export function keysUnder(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}
