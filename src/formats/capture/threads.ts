import type { JsonObject } from "../../agent/json.ts";
import { splitBody } from "../../wire/pieces.ts";
import type { Capture, Traffic } from "./capture.ts";
import type { CapturedMessage } from "./captured-message.ts";
import { type CapturedSetup, readCapturedRequest } from "./read-request.ts";
import { readCapturedResponse } from "./read-response.ts";
import { agentOf, isDelegated, isSideRequest } from "./request-role.ts";
import { fillCuts, fingerprint, isSameMessage } from "./same-message.ts";
import { addNode, newThread, type Node, type Thread } from "./thread.ts";
import { childOf, hasFailed, isReply, type Junction, ThreadIndex } from "./thread-index.ts";

/** A request that has been folded into its thread. */
export interface PlacedRequest {
  thread: Thread;
  /** Its last message. */
  last: Node | undefined;
  setup: CapturedSetup;
  /** Adds its reply, and gives that unless the traffic holds none. */
  answer(traffic: Traffic): Node | undefined;
}

/** Only so many threads are searched for the one that a request serves, so that a data set costs no square. */
const RECENT_THREADS = 20;

export function threadsOf(captures: Iterable<Capture>): Thread[] {
  const folder = new ThreadFolder();
  for (const capture of captures) {
    const placed = folder.place(capture);
    const reply = capture.traffic && placed?.answer(capture.traffic);
    if (placed) placed.thread.unanswered = reply ? undefined : capture;
  }
  return folder.threads;
}

/** Folds requests into threads as they come. Several may be waiting for their answers at once. */
export class ThreadFolder {
  readonly threads: Thread[] = [];
  readonly #indexes = new Map<string, ThreadIndex>();
  /** By the id of a reply, or of a conversation that the provider stores. */
  readonly #stored = new Map<string, { thread: Thread; after: Node }>();
  /** By the id of its exchange. */
  readonly #replies = new Map<string, { thread: Thread; reply: Node }>();
  /** All side requests, each as a branch from the root, so that they share their pieces and one place in the list. */
  #side: Thread | undefined;

  /** Gives `undefined` for a request that has no message. */
  place({ request, requestElided, abridged, traffic }: Capture): PlacedRequest | undefined {
    const read = readCapturedRequest(request);
    const { history, continuesFrom } = read;
    if (history.length === 0) return undefined;
    const resumed = abridged && this.#resume(abridged.after, history);
    if (abridged && !resumed) {
      const whole = abridged.whole();
      return whole && this.place({ ...whole, traffic });
    }
    const agent = agentOf(traffic);
    const index = this.#indexes.get(agent) ?? new ThreadIndex();
    this.#indexes.set(agent, index);

    const stored = this.#stored.get(continuesFrom ?? "");
    const found =
      resumed ?? (continuesFrom ? stored && { ...stored, rest: history } : index.find(history, read.setup));
    const recent = this.threads.slice(-RECENT_THREADS).filter((thread) => thread !== this.#side);
    const isSide = isSideRequest(read, traffic, { joins: found?.thread, recent });
    const { thread, after, rest, isRewritten }: Junction = isSide
      ? {
          thread: (this.#side ??= this.#begin(read.setup, "side-request")),
          // What it repeats of a conversation is in that one.
          rest: history.slice(found ? history.findLastIndex(isReply) + 1 : 0),
        }
      : (found ?? {
          thread: this.#begin(read.setup, agent || isDelegated(history, recent) ? "sub-agent" : undefined),
          rest: history,
        });

    const setup = (thread.setup = setupOf(read.setup, thread.setup, stored !== undefined));
    const last = rest.reduce<Node | undefined>((parent, message) => follow(thread, parent, message), after);
    thread.leaf = last;
    if (!isSide && !continuesFrom && !resumed) index.addRequest(thread, history);
    if (stored) stored.after.awaitsEcho = false;

    const { gaps } = thread;
    if (requestElided) gaps.elidedRequests++;
    if (continuesFrom && !stored) gaps.unjoinedRequests++;
    if (isRewritten) gaps.rewrittenRequests++;
    gaps.unreadableEntries = Math.max(gaps.unreadableEntries, read.unreadable);

    const bodyId = traffic ? keepBody(thread, traffic, request) : "";
    const answer = ({ body: _body, split: _split, ...answered }: Traffic) => {
      const reply = readCapturedResponse(answered, setup.sampling.maxTokens);
      if (!reply) {
        gaps.unansweredRequests++;
        return undefined;
      }
      const node = addReply(thread, last, reply.message);
      node.setup = setup;
      node.exchanges.push({ traffic: answered, bodyId, reply });
      if (!isSide) index.addReply(thread, node);
      if (!isSide && answered.id) this.#replies.set(answered.id, { thread, reply: node });
      // A reply's id stays with that reply, while a conversation's moves on to its latest.
      const isReplyId = stored?.after.exchanges.at(-1)?.reply.responseId === continuesFrom;
      const movesOn = !reply.failure && !isReplyId;
      for (const id of [reply.responseId, movesOn && continuesFrom])
        if (id) this.#stored.set(id, { thread, after: node });
      return node;
    };
    return { thread, last, setup, answer };
  }

  /** Joins a history to an earlier exchange, if its last reply is the one that that got. */
  #resume(exchangeId: string, history: CapturedMessage[]): Junction | undefined {
    const { thread, reply } = this.#replies.get(exchangeId) ?? {};
    const at = history.findLastIndex(isReply);
    const [after, before, echo] = [reply?.parent, history[at - 1], history[at]];
    if (!thread || !after || !before || !echo || childOf(after, echo) !== reply) return undefined;
    return isSameMessage(after.message, before) ? { thread, after, rest: history.slice(at) } : undefined;
  }

  #begin(setup: CapturedSetup, role: Thread["role"]): Thread {
    const thread = { ...newThread(setup), role };
    this.threads.push(thread);
    return thread;
  }
}

/** Requests that share a setup share one object, so that it is worked out once. */
function setupOf(sent: CapturedSetup, before: CapturedSetup, isJoinedById: boolean): CapturedSetup {
  const { systemPrompt, tools } = before;
  // The provider may have stored these with the history.
  const setup =
    isJoinedById && !sent.systemPrompt && sent.tools.length === 0 ? { ...sent, systemPrompt, tools } : sent;
  return JSON.stringify(setup) === JSON.stringify(before) ? before : setup;
}

/** Adds the pieces of a request's body that the thread lacks, and gives the body's id. */
function keepBody({ pieces }: Thread, { body, split }: Traffic, request: JsonObject): string {
  if (split) {
    const wanted = [split.bodyId];
    for (const id of wanted) {
      const piece = pieces.has(id) ? undefined : split.pieceOf(id);
      if (piece) pieces.set(id, piece);
      if (piece && "parts" in piece) for (const part of piece.parts) wanted.push(part);
    }
    return split.bodyId;
  }
  const { bodyId, pieces: all } = splitBody(body ?? JSON.stringify(request));
  // A copy, since a slice of the body would keep all of it in memory.
  for (const piece of all) if (!pieces.has(piece.id)) pieces.set(piece.id, structuredClone(piece));
  return bodyId;
}

function follow(thread: Thread, parent: Node | undefined, message: CapturedMessage): Node {
  const fork = parent ?? thread;
  const node = childOf(fork, message) ?? addNode(thread, parent, message);
  if (node.awaitsEcho) {
    // A whole response is the better witness, unless the agent went on with other calls than it shows.
    const { texts, calls, skipped } = message;
    const isWhole = !node.exchanges.at(-1)?.reply.partial && calls.length === node.message.calls.length;
    if (!isWhole && !skipped.includes("item_reference"))
      node.message = {
        ...node.message,
        texts,
        calls,
        reasoning: node.message.reasoning ?? message.reasoning,
      };
    fork.children.set(fingerprint(message), node);
    node.awaitsEcho = false;
  }
  fillCuts(node.message, message);
  return (fork.latest = node);
}

/** A retry takes the place of the attempt that failed, unless that has been shown already. */
function addReply(thread: Thread, parent: Node | undefined, message: CapturedMessage): Node {
  const before = parent?.latest;
  const node = before && hasFailed(before) && !before.isBuilt ? before : addNode(thread, parent, message);
  Object.assign(node, { message, awaitsEcho: true });
  if (parent) parent.latest = node;
  parent?.children.set(fingerprint(message), node);
  return (thread.leaf = node);
}
