// A transcript is an agent's own record of a conversation. It has each message once, so nothing needs folding.
import { clip } from "../../agent/clip.ts";
import { asText, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { type CapturedMessage, contentFieldsOf, emptyMessage } from "./captured-message.ts";
import { holdsOnlyNotes, joinNotes, separateInjected } from "./injected-text.ts";
import type { CapturedSetup } from "./read-request.ts";
import { addNode, newThread, type Node, type Thread } from "./thread.ts";

const MAX_LISTED_TYPES = 5;
const MAX_DETAIL = 2000;

/** A place in a conversation, which moves on with each message that is added there. */
export class Branch {
  readonly thread: Thread;
  #node: Node | undefined;
  /** Notes that wait to be joined to the user's next message. */
  #waiting: CapturedMessage | undefined;

  constructor(thread = newThread({ systemPrompt: "", tools: [], sampling: {} })) {
    this.thread = thread;
  }

  /** The last message here, if that is a reply. It may still be completed. */
  get reply(): CapturedMessage | undefined {
    return !this.#waiting && this.#node?.message.role === "assistant" ? this.#node.message : undefined;
  }

  /** Another branch from the same place. */
  fork(): Branch {
    const branch = new Branch(this.thread);
    [branch.#node, branch.#waiting] = [this.#node, this.#waiting];
    return branch;
  }

  /** Holds for the replies that are added from now on. */
  setUp(change: Partial<CapturedSetup>): void {
    this.thread.setup = { ...this.thread.setup, ...change };
  }

  add(messages: Iterable<CapturedMessage>): this {
    for (const written of messages) {
      const separated = separateInjected(written);
      const message = (this.#waiting && joinNotes(this.#waiting, separated)) ?? separated;
      if (message.role === "assistant") this.#placeNotes();
      this.#waiting = undefined;
      if (holdsOnlyNotes(message)) this.#waiting = message;
      else if (message.results.length === 0 || message.texts.length > 0 || !message.notes)
        this.#place(message);
      else {
        // More results of the same reply may follow.
        this.#place({ ...message, notes: undefined });
        this.#waiting = { ...emptyMessage("user"), notes: message.notes };
      }
    }
    return this;
  }

  /** Adds text that the harness wrote. */
  note(text: unknown, createdAt?: number): this {
    return stringOf(text)
      ? this.add([{ ...emptyMessage("system"), texts: [asText(text)], createdAt }])
      : this;
  }

  /** Makes this the branch that opens. */
  end(): Thread {
    this.#placeNotes();
    this.thread.leaf = this.#node;
    return this.thread;
  }

  #placeNotes(): void {
    const [node, notes] = [this.#node, this.#waiting];
    this.#waiting = undefined;
    if (!notes) return;
    if (node?.message.role !== "user" || node.children.size > 0) this.#place(notes);
    else node.message = joinNotes(node.message, notes) ?? node.message;
  }

  #place(message: CapturedMessage): void {
    this.#node = addNode(this.thread, this.#node, message);
  }
}

/** Tells the user of the records that an importer had no use for, if they seem to hold content. */
export function omitRecords(records: JsonObject[], omit: (sentence: string) => void): void {
  const lost = records.filter((record) => contentFieldsOf(record).length > 0);
  const types = new Set(
    lost.map((record) => clip(stringOf(record.type) ?? contentFieldsOf(record).join(" "), 40)),
  );
  const listed = [...types].slice(0, MAX_LISTED_TYPES).join(", ");
  if (lost.length > 0)
    omit(say`Records left out because they were not understood (${listed}): ${lost.length}.`);
}

/** The outcome of a reply that the agent recorded as failed. */
export function failedWith(error: unknown): NonNullable<CapturedMessage["outcome"]> {
  return {
    finishReason: "error",
    failure: {
      code: "captured-error",
      message: say`The agent recorded that this request failed.`,
      remedy: say`Run the turn again with a model of your own.`,
      ...(stringOf(asText(error)) && { detail: clip(asText(error), MAX_DETAIL) }),
    },
  };
}

export function timingOf(
  startedAt: number | undefined,
  endedAt: number | undefined,
): CapturedMessage["outcome"] {
  return startedAt !== undefined && endedAt !== undefined && endedAt >= startedAt
    ? { timing: { startedAt, endedAt } }
    : {};
}
