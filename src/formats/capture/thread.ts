import type { Piece } from "../../wire/exchange.ts";
import type { Origin } from "../conversation.ts";
import type { Capture, Traffic } from "./capture.ts";
import type { CapturedMessage } from "./captured-message.ts";
import type { CapturedSetup } from "./read-request.ts";
import type { CapturedReply } from "./read-response.ts";
import { fingerprint } from "./same-message.ts";

export interface Fork {
  children: Map<string, Node>;
  /** The child that the last request went through. */
  latest?: Node;
}

export interface CapturedExchange {
  traffic: Omit<Traffic, "body" | "split">;
  /** Among its thread's `pieces`. */
  bodyId: string;
  reply: CapturedReply;
}

export interface Node extends Fork {
  message: CapturedMessage;
  parent?: Node;
  /** Of the request that the message answered, or else of the first that held it. */
  setup: CapturedSetup;
  exchanges: CapturedExchange[];
  /** A reply that no later request has repeated yet. */
  awaitsEcho: boolean;
  /** It has been made into messages, which never change. */
  isBuilt?: boolean;
}

/** The requests of one conversation, folded into a tree in which each message appears once. */
export interface Thread extends Fork {
  /** Parents before their children. */
  nodes: Node[];
  leaf?: Node;
  role?: Origin["role"];
  /** The one that the other agent gave it. */
  title?: string;
  /** Of the last request. */
  setup: CapturedSetup;
  /** That request, if the file has no reply to it. */
  unanswered?: Capture;
  /** Of its requests' bodies, by id. */
  pieces: Map<string, Piece>;
  gaps: {
    elidedRequests: number;
    unansweredRequests: number;
    /** They go on from a stored history that the capture lacks. */
    unjoinedRequests: number;
    /** The agent had changed messages that it sent before. */
    rewrittenRequests: number;
    unreadableEntries: number;
  };
}

export function newThread(setup: CapturedSetup): Thread {
  const gaps = {
    elidedRequests: 0,
    unansweredRequests: 0,
    unjoinedRequests: 0,
    rewrittenRequests: 0,
    unreadableEntries: 0,
  };
  return { children: new Map(), nodes: [], setup, pieces: new Map(), gaps };
}

export function addNode(thread: Thread, parent: Node | undefined, message: CapturedMessage): Node {
  const node: Node = {
    message,
    parent,
    setup: thread.setup,
    children: new Map(),
    exchanges: [],
    awaitsEcho: false,
  };
  (parent ?? thread).children.set(fingerprint(message), node);
  thread.nodes.push(node);
  return node;
}
