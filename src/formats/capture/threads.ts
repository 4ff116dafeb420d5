import type { Capture } from "./capture.ts";
import type { CapturedMessage } from "./captured-message.ts";
import { readCapturedRequest } from "./read-request.ts";
import { readCapturedResponse } from "./read-response.ts";
import { fillCuts, fingerprint, isSameMessage } from "./same-message.ts";
import { addNode, type CapturedExchange, type Fork, newThread, type Node, type Thread } from "./thread.ts";

export function threadsOf(captures: Iterable<Capture>): Thread[] {
  const threads: Thread[] = [];
  const byOpening = new Map<string, Thread>();
  for (const { request, requestElided, traffic } of captures) {
    const { setup, history, unreadable, continuesFrom } = readCapturedRequest(request);
    if (history.length === 0) continue;
    const reply = traffic && readCapturedResponse(traffic, setup.sampling.maxTokens);
    const keys = openingKeys(reply ? [...history, reply.message] : history);
    const candidates = [threads.at(-1), ...keys.map((key) => byOpening.get(key))];
    const thread = candidates.find((known) => known && continues(known, history)) ?? newThread(setup);
    if (!thread.leaf) threads.push(thread);
    for (const key of keys) byOpening.set(key, thread);

    // Requests that share a setup share one object, so that it is worked out once.
    if (JSON.stringify(setup) !== JSON.stringify(thread.setup)) thread.setup = setup;
    thread.leaf = history.reduce<Node | undefined>(
      (parent, message) => follow(thread, parent, message),
      undefined,
    );
    if (traffic && reply) addReply(thread, { traffic, body: traffic.body ?? JSON.stringify(request), reply });
    else if (traffic) thread.gaps.unansweredRequests++;
    if (requestElided || continuesFrom) thread.gaps.elidedRequests++;
    thread.gaps.unreadableEntries = Math.max(thread.gaps.unreadableEntries, unreadable);
  }
  return threads;
}

/** A conversation is known by its first message with its first reply, or by that message alone. */
function openingKeys(messages: CapturedMessage[]): string[] {
  const [first = "", reply = ""] = [messages[0], messages.find(isReply)].map(
    (message) => message && fingerprint(message),
  );
  return [first + reply, first];
}

const isReply = ({ role }: CapturedMessage) => role === "assistant";

/** A history continues a thread that has its first reply. With no reply yet, it can only be a retry. */
function continues(thread: Thread, history: CapturedMessage[]): boolean {
  let fork: Fork | undefined = thread;
  for (const message of history) {
    fork = fork && (childOf(fork, message) ?? reworded(fork, message));
    if (!fork || isReply(message)) return fork !== undefined;
  }
  return !fork.latest || hasFailed(fork.latest);
}

function childOf({ latest, children }: Fork, message: CapturedMessage): Node | undefined {
  if (!latest) return undefined;
  return isSameMessage(latest.message, message) ? latest : children.get(fingerprint(message));
}

/** Agents cut, annotate and reformat a reply before they send it back. */
function reworded({ latest }: Fork, message: CapturedMessage): Node | undefined {
  return isReply(message) && latest?.awaitsEcho && !hasFailed(latest) ? latest : undefined;
}

const hasFailed = (node: Node) => node.exchanges.at(-1)?.reply.failure !== undefined;

function follow(thread: Thread, parent: Node | undefined, message: CapturedMessage): Node {
  const fork = parent ?? thread;
  const node = childOf(fork, message) ?? reworded(fork, message) ?? addNode(thread, parent, message);
  if (node.awaitsEcho) {
    // A whole response is the better witness, unless the agent went on with other calls than it shows.
    const { texts, calls } = message;
    const reply = node.exchanges.at(-1)?.reply;
    const keepsOwn = !reply?.partial && calls.length === node.message.calls.length;
    if (!keepsOwn)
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

function addReply(thread: Thread, exchange: CapturedExchange): void {
  const { message } = exchange.reply;
  const parent = thread.leaf;
  const retried = parent?.latest && hasFailed(parent.latest) ? parent.latest : undefined;
  const node = retried ?? addNode(thread, parent, message);
  Object.assign(node, { message, setup: thread.setup, awaitsEcho: true });
  node.exchanges.push(exchange);
  if (parent) parent.latest = node;
  parent?.children.set(fingerprint(message), node);
  thread.leaf = node;
}
