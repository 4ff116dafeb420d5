import { type Failure, FailureError, toFailure } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Engine } from "./engine.ts";
import { filesKey, type LocalChoice } from "./local-choice.ts";

export type SlotState =
  | { phase: "empty" }
  | { phase: "loading"; choice: LocalChoice; /** From 0 to 1. */ progress?: number }
  | {
      phase: "loaded";
      choice: LocalChoice;
      contextLimit: number;
      threads?: number;
      /** While a prompt is being read: how far, from 0 to 1. */
      prefill?: number;
    }
  | { phase: "failed"; choice: LocalChoice; failure: Failure };

/** Rejects with a `FailureError`. It may finish in spite of the signal. */
export type LoadEngine = (
  choice: LocalChoice,
  options: { signal: AbortSignal; onProgress(progress: number): void },
) => Promise<Engine>;

/** Holds the one model that is in memory, and queues the requests for it. */
export class EngineSlot {
  state: SlotState = { phase: "empty" };
  readonly #load: LoadEngine;
  readonly #onChange: () => void;
  #queue: Promise<unknown> = Promise.resolve();
  #loaded: { id: string; engine: Engine } | undefined;
  #loading: AbortController | undefined;

  constructor(load: LoadEngine, onChange: () => void) {
    this.#load = load;
    this.#onChange = onChange;
  }

  /** Waits in the queue, loads the model if need be, and runs `work` with the engine to itself. */
  use<Result>(
    choice: LocalChoice,
    work: (engine: Engine) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.#enqueue(async () => {
      signal?.throwIfAborted();
      const engine = await this.#engineFor(choice);
      signal?.throwIfAborted();
      try {
        return await work(engine);
      } finally {
        this.reportPrefill(1);
        if (!(await engine.isAlive())) await this.#release();
      }
    });
  }

  reportPrefill(progress: number): void {
    if (this.state.phase !== "loaded") return;
    this.#set({ ...this.state, prefill: progress < 1 ? progress : undefined });
  }

  /** Cancels a load at once, but lets a reply under way finish. With a choice, frees only that model. */
  unload(only?: LocalChoice): Promise<void> {
    const isMeant = () =>
      this.state.phase !== "empty" && (!only || filesKey(only) === filesKey(this.state.choice));
    if (isMeant() && this.#loading) {
      this.#loading.abort();
      this.#set({ phase: "empty" });
    }
    return this.#enqueue(async () => {
      if (isMeant()) await this.#release();
    });
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #engineFor(choice: LocalChoice): Promise<Engine> {
    const id = `${filesKey(choice)} ${choice.contextSize}`;
    if (this.#loaded?.id === id && (await this.#loaded.engine.isAlive())) return this.#loaded.engine;
    await this.#release();
    const { signal } = (this.#loading = new AbortController());
    const onProgress = (progress?: number) => {
      if (!signal.aborted) this.#set({ phase: "loading", choice, progress });
    };
    onProgress();
    try {
      const engine = await this.#load(choice, { signal, onProgress });
      this.#loaded = { id, engine };
      signal.throwIfAborted();
      const { contextLimit, threads } = engine;
      this.#set({ phase: "loaded", choice, contextLimit, threads });
      return engine;
    } catch (thrown) {
      await this.#release();
      if (signal.aborted)
        throw new FailureError({
          code: "load-cancelled",
          message: say`Loading ${choice.modelId} was cancelled.`,
          remedy: say`Try again to load it.`,
        });
      this.#set({ phase: "failed", choice, failure: toFailure(thrown) });
      throw thrown;
    } finally {
      this.#loading = undefined;
    }
  }

  async #release(): Promise<void> {
    const engine = this.#loaded?.engine;
    this.#loaded = undefined;
    // An engine that has lost its device throws while it frees what is already gone.
    await engine?.unload().catch(() => {});
    this.#set({ phase: "empty" });
  }

  #set(state: SlotState): void {
    this.state = state;
    this.#onChange();
  }
}
