import type { CapturedMessage } from "./captured-message.ts";
import type { CapturedSetup } from "./read-request.ts";
import { resembles } from "./resembles.ts";
import { fingerprint, isSameMessage } from "./same-message.ts";
import type { Fork, Node, Thread } from "./thread.ts";

/** Where a request joins a thread: `rest` follows `after`, or else starts at the thread's root. */
export interface Junction {
  thread: Thread;
  after?: Node;
  rest: CapturedMessage[];
  /** What comes before is not as the thread has it. */
  isRewritten?: boolean;
}

/** A call id this long was drawn at random. Shorter ones, such as `call_1`, recur in other conversations. */
const UNIQUE_ID = 16;

/** Finds the thread that a request's history goes on with, among those of one agent. */
export class ThreadIndex {
  #latest: Thread | undefined;
  readonly #byOpening = new Map<string, Thread>();
  readonly #byReply = new Map<string, { thread: Thread; reply: Node }>();

  addRequest(thread: Thread, history: CapturedMessage[]): void {
    this.#latest = thread;
    for (const key of openingKeys(history)) this.#byOpening.set(key, thread);
  }

  addReply(thread: Thread, reply: Node): void {
    this.#byReply.set(replyKey(reply.message), { thread, reply });
    const branch = [];
    for (let node = reply.parent; node; node = node.parent) {
      if (isReply(node.message)) return;
      branch.unshift(node.message);
    }
    this.addRequest(thread, [...branch, reply.message]);
  }

  find(history: CapturedMessage[], setup: CapturedSetup): Junction | undefined {
    const [first, last] = [history.findIndex(isReply), history.findLastIndex(isReply)];
    // Runs of one task that go on side by side differ only in their replies.
    const replied = last < 0 ? undefined : this.#byReply.get(replyKey(history[last]!))?.thread;
    const opened = openingKeys(history).map((key) => this.#byOpening.get(key));
    const threads = new Set([replied, this.#latest, ...opened]);
    const paths = [...threads].flatMap((thread) => (thread ? { thread, path: pathIn(thread, history) } : []));
    const holding = (at: number) => {
      const { thread } = paths.find(({ path }) => path.length > at) ?? {};
      return thread && { thread, rest: history };
    };
    if (last >= 0) return holding(last) ?? this.#afterReply(history, last, paths) ?? holding(first);

    // With no reply in it, a history is the same conversation only if it is still waiting for its first.
    const { thread } =
      paths.find(
        ({ thread, path }) =>
          isUnanswered(path.at(-1), path.length === history.length) &&
          resembles(thread.setup.systemPrompt, setup.systemPrompt),
      ) ?? {};
    return thread && { thread, rest: history };
  }

  /** Agents prune, annotate and drop earlier messages, but they send their latest reply back as it was. */
  #afterReply(history: CapturedMessage[], at: number, paths: { thread: Thread; path: Node[] }[]) {
    const echo = history[at]!;
    const { thread, reply } = this.#byReply.get(replyKey(echo)) ?? {};
    if (!thread || !reply) return undefined;
    const isSure =
      uniqueIdOf(echo) !== undefined ||
      paths.some((known) => known.thread === thread && known.path.length > 0) ||
      resembles(textIn(reply.parent?.message), textIn(history[at - 1]));
    if (!isSure) return undefined;
    reply.awaitsEcho = false;
    return { thread, after: reply, rest: history.slice(at + 1), isRewritten: true };
  }
}

/** The node under a fork that stands for a message, if there is one. */
export function childOf({ latest, children }: Fork, message: CapturedMessage): Node | undefined {
  if (!latest) return undefined;
  if (isSameMessage(latest.message, message)) return latest;
  // Agents cut, annotate and reformat a reply before they send it back.
  const isReworded = isReply(message) && latest.awaitsEcho && !hasFailed(latest);
  return children.get(fingerprint(message)) ?? (isReworded ? latest : undefined);
}

export const hasFailed = (node: Node) => node.exchanges.at(-1)?.reply.failure !== undefined;

export const isReply = ({ role }: CapturedMessage) => role === "assistant";

/** The nodes of as much of a history as a thread has, from its start. */
function pathIn(thread: Thread, history: CapturedMessage[]): Node[] {
  const path: Node[] = [];
  for (const message of history) {
    const node = childOf(path.at(-1) ?? thread, message);
    if (!node) break;
    path.push(node);
  }
  return path;
}

/** `isAll`: the request has nothing after this node. One that has more may follow a reply that broke off. */
function isUnanswered(node: Node | undefined, isAll: boolean): boolean {
  const reply = node?.latest;
  if (!reply) return node !== undefined && isAll;
  return hasFailed(reply) || reply.exchanges.at(-1)?.reply.finishReason === "aborted";
}

/** A conversation is known by its first message with its first reply, or by that message alone. */
function openingKeys(messages: CapturedMessage[]): string[] {
  const [first = "", reply = ""] = [messages[0], messages.find(isReply)].map(
    (message) => message && fingerprint(message),
  );
  return [first + reply, first];
}

const uniqueIdOf = ({ calls }: CapturedMessage) => calls.find(({ id = "" }) => id.length >= UNIQUE_ID)?.id;

const replyKey = (reply: CapturedMessage) =>
  uniqueIdOf(reply) ?? fingerprint(reply) + (reply.calls[0]?.id ?? "");

function textIn(message: CapturedMessage | undefined): string {
  return message ? [message, ...message.results].flatMap(({ texts }) => texts).join("\n") : "";
}
