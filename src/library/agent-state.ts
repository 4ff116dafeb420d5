import type { RunEvent } from "../agent/events.ts";
import { unansweredCalls } from "../agent/interruption.ts";
import { deepCopy } from "../agent/json.ts";
import type { Message } from "../agent/message.ts";
import type { AgentSnapshot } from "./agent-config.ts";

type Setup = Pick<AgentSnapshot, "systemPrompt" | "tools">;
type RunSummary = Omit<AgentSnapshot, "messages" | "pendingToolCalls" | keyof Setup>;

const NO_USAGE = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  totalInputTokens: 0,
  totalOutputTokens: 0,
};

/** `snapshot` is a getter on the prototype, so an event is cheap to make, and logging or spreading it copies no history. */
class LazySnapshot {
  readonly #take: () => AgentSnapshot;

  constructor(take: () => AgentSnapshot) {
    this.#take = take;
  }

  get snapshot(): AgentSnapshot {
    return this.#take();
  }
}

/** What an agent remembers, kept up to date from its runs' events. */
export class AgentState {
  /** Only ever appended to, so its length is enough to find the history of an earlier moment. */
  readonly messages: Message[];
  summary: Readonly<RunSummary>;
  readonly #setup: () => Setup;
  /** Kept until the state changes, since a reply's thousands of deltas all have the same. */
  #captured: (() => AgentSnapshot) | undefined;

  constructor(identity: Pick<RunSummary, "agentId" | "agentRole">, messages: Message[], setup: () => Setup) {
    this.#setup = setup;
    this.messages = messages;
    this.summary = { ...identity, status: "idle", iteration: 0, usage: NO_USAGE };
  }

  begin(): void {
    this.#captured = undefined;
    const { lastError: _lastError, runId: _runId, usage, ...rest } = this.summary;
    const { totalInputTokens, totalOutputTokens } = usage;
    this.summary = {
      ...rest,
      status: "running",
      iteration: 0,
      usage: { ...NO_USAGE, totalInputTokens, totalOutputTokens },
    };
  }

  apply(event: Exclude<RunEvent, { type: "reply-delta" }>): void {
    this.#captured = undefined;
    switch (event.type) {
      case "message-added":
        return void this.messages.push(event.message);
      case "run-started":
        return this.#set({ runId: event.runId });
      case "turn-started":
        return this.#set({ iteration: event.iteration });
      case "usage-updated":
        return this.#set({ usage: event.usage });
      case "run-finished":
      case "run-failed": {
        const { status, error } = event.result;
        return this.#set({ status, ...(error && { lastError: error.message }) });
      }
      default:
    }
  }

  /** Costs nothing now. The function that it gives makes a deep copy of the state as it is at this moment. */
  captureSnapshot(): () => AgentSnapshot {
    const { summary } = this;
    const { length } = this.messages;
    return () => {
      const messages = this.messages.slice(0, length);
      return deepCopy({
        ...summary,
        ...this.#setup(),
        messages,
        pendingToolCalls: unansweredCalls(messages).map((call) => call.toolCallId),
      });
    };
  }

  withSnapshot<Target extends object>(target: Target): Target & { snapshot: AgentSnapshot } {
    return Object.assign(new LazySnapshot((this.#captured ??= this.captureSnapshot())), target);
  }

  #set(change: Partial<RunSummary>): void {
    this.summary = { ...this.summary, ...change };
  }
}
