import { clip } from "../../agent/clip.ts";
import { FailureError } from "../../agent/failure.ts";
import { type Message, partsOf, textOf } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { calledKey } from "../../agent/tool.ts";
import type { RunnableSuite } from "../follow-server.ts";
import { recordedTrial } from "../recorded-trial.ts";
import { mostRequests, type ReadyVariant, type TrialCost, type Variant } from "../run-trial.ts";
import type { Score } from "../score.ts";
import type { Case } from "../suite.ts";

const MAX_TEXT = 4000;

/** A trial that an experiment wants. */
export interface Order {
  /** What is being tried, for people. */
  step: string;
  /** Tells its request from all others of the experiment. */
  key: string;
  suite: RunnableSuite;
  testCase: Case;
  variant: Variant;
  history?: readonly Message[];
  /** It asks the model that writes descriptions, and not the one under test. */
  isForWriter?: boolean;
}

/** What came of an order. */
export interface Entry extends TrialCost, Pick<Order, "step" | "key" | "isForWriter"> {
  score: Score;
  /** The keys of the tools that were called. */
  called: string[];
  text: string;
  /** Retries included. */
  requests: number;
}

export type RecordedTrial = Awaited<ReturnType<typeof recordedTrial>>;

export interface LedgerOptions {
  /** The most requests, those of `earlier` included. */
  cap: number;
  /** From before a stop or a reload. */
  earlier?: readonly Entry[];
  signal: AbortSignal;
  ready(order: Order): ReadyVariant | Promise<ReadyVariant>;
  /** Awaited before the next trial. */
  onTrial?(entry: Entry, trial: RecordedTrial, index: number): unknown;
}

export class CapReached extends FailureError {
  constructor(cap: number) {
    super({
      code: "cap-reached",
      message: say`It has reached its cap of ${cap} requests.`,
      remedy: say`Raise the cap to go on.`,
    });
  }
}

/**
 * Runs an experiment's trials one at a time, within its cap. A search decides from its trials alone, so to resume one,
 * it is run again from its start, and the ledger answers what it has been asked before without a request.
 */
export class Ledger {
  readonly entries: Entry[];
  readonly #options: LedgerOptions;
  readonly #unplayed = new Map<string, Entry[]>();
  #asked = 0;

  constructor(options: LedgerOptions) {
    this.#options = options;
    this.entries = [...(options.earlier ?? [])];
    for (const entry of this.entries)
      if (entry.score.outcome !== "error")
        this.#unplayed.set(entry.key, [...(this.#unplayed.get(entry.key) ?? []), entry]);
  }

  get requests(): number {
    return this.entries.reduce((sum, { requests }) => sum + requests, 0);
  }

  get left(): number {
    return this.#options.cap - this.requests;
  }

  /** Whether a step was begun, also before a stop. What a search decided from `left` then, it has to keep to. */
  hasBegun(step: string): boolean {
    return this.entries.some((entry) => entry.step === step);
  }

  /** Throws `CapReached`, the signal's reason, or a `FailureError` of the endpoint. */
  async ask(order: Order): Promise<Entry> {
    const repeat = this.#asked++;
    const entry = this.#unplayed.get(order.key)?.shift() ?? (await this.#run(order, repeat));
    if (entry.score.outcome !== "error") return entry;
    const { failure } = entry.score;
    throw failure.code === "cap-reached" ? new CapReached(this.#options.cap) : new FailureError(failure);
  }

  async #run(order: Order, repeat: number): Promise<Entry> {
    const { cap, signal, ready, onTrial } = this.#options;
    const { step, key, isForWriter, suite, testCase, history } = order;
    if (mostRequests(testCase) > this.left) throw new CapReached(cap);
    const beforeRequest = (sent: number) => {
      if (sent >= this.left) throw new CapReached(cap);
    };
    const trial = await recordedTrial(suite, testCase, await ready(order), {
      signal,
      repeat,
      history,
      beforeRequest,
    });
    const replies = trial.messages.slice(history?.length).filter(({ turn }) => turn);
    const entry: Entry = {
      step,
      key,
      ...(isForWriter && { isForWriter }),
      ...trial.spent,
      score: trial.score,
      called: replies.flatMap((reply) => partsOf(reply, "tool-call").map(calledKey)),
      text: clip(replies.map(textOf).join("\n"), MAX_TEXT),
      requests: Math.max(trial.wire.exchanges.length, replies.length),
    };
    const index = this.entries.push(entry) - 1;
    await onTrial?.(entry, trial, index);
    return entry;
  }
}
