import { type Failure, FailureError, toFailure } from "../../agent/failure.ts";
import type { DownloadOptions, DownloadState, StoredBytes } from "../../models/local/download.ts";
import { filesKey, type LocalChoice } from "../../models/local/local-choice.ts";
import { notStored } from "../../models/local/local-failures.ts";
import { modelFilesOf } from "../../models/local/model-files.ts";
import { createTimeLeft } from "../../models/local/time-left.ts";
import type { Collection } from "../../storage/collection.ts";

/** A model that is in this browser, in whole or in part, or on its way. */
export interface StoredModelEntry extends DownloadState {
  key: string;
  choice: LocalChoice;
  transferring: boolean;
  secondsLeft?: number;
  /** Why its last transfer ended early. */
  failure?: Failure;
}

interface Transfer {
  controller: AbortController;
  started: Promise<boolean>;
  /** Never rejects. */
  ended: Promise<void>;
}

const REPORT_EVERY_MS = 250;

/** Lists the stored models and runs their transfers. The caches, not this list, say what is stored. */
export class StoredModels {
  readonly #saved: Collection<LocalChoice>;
  readonly #onChange: () => void;
  readonly #entries = new Map<string, StoredModelEntry>();
  readonly #transfers = new Map<string, Transfer>();

  constructor(saved: Collection<LocalChoice>, onChange: () => void) {
    this.#saved = saved;
    this.#onChange = onChange;
  }

  get entries(): StoredModelEntry[] {
    return [...this.#entries.values()];
  }

  /** Looks again: another tab or the browser itself may have added or deleted files. */
  async refresh(): Promise<void> {
    const saved = new Map(await this.#saved.entries());
    for (const { key, choice } of this.entries) saved.set(key, choice);
    for (const [key, choice] of saved) {
      const state = await downloadStateOf(choice);
      if (!this.#transfers.has(key)) this.#settle(choice, state, this.#entries.get(key)?.failure);
    }
    this.#onChange();
  }

  /**
   * Starts a transfer, or joins the one under way. Resolves once bytes flow, or with false if it is
   * cancelled first. It rejects with a failure up to then; a later one is kept in the entry.
   */
  transfer(choice: LocalChoice, move: (options: DownloadOptions) => Promise<void>): Promise<boolean> {
    const key = filesKey(choice);
    const running = this.#transfers.get(key);
    if (running) return running.started;
    const controller = new AbortController();
    let ended!: Promise<void>;
    const started = new Promise<boolean>((resolve, reject) => {
      ended = this.#run(choice, move, controller.signal, () => resolve(true)).then((failure) =>
        failure ? reject(new FailureError(failure)) : resolve(!controller.signal.aborted),
      );
    });
    this.#transfers.set(key, { controller, started, ended });
    return started;
  }

  /** Keeps what has arrived. */
  async cancel(choice: LocalChoice): Promise<void> {
    const transfer = this.#transfers.get(filesKey(choice));
    transfer?.controller.abort();
    await transfer?.ended;
  }

  async delete(choice: LocalChoice): Promise<void> {
    const key = filesKey(choice);
    await this.cancel(choice);
    await this.refresh();
    const others = this.entries.flatMap((entry) => (entry.key === key ? [] : entry.choice));
    await modelFilesOf(choice).delete(others);
    await this.#saved.delete(key);
    this.#entries.delete(key);
    this.#onChange();
  }

  /** Waits for a transfer under way, and starts none. */
  async whenStored(choice: LocalChoice): Promise<void> {
    const key = filesKey(choice);
    await this.#transfers.get(key)?.ended;
    const state = await modelFilesOf(choice).inspect();
    if (state.complete) return;
    const failure = this.#entries.get(key)?.failure;
    this.#settle(choice, state, failure);
    this.#onChange();
    throw new FailureError(failure ?? notStored(choice));
  }

  async #run(
    choice: LocalChoice,
    move: (options: DownloadOptions) => Promise<void>,
    signal: AbortSignal,
    onStart: () => void,
  ): Promise<Failure | undefined> {
    const key = filesKey(choice);
    const { storedBytes = 0, totalBytes } = this.#entries.get(key) ?? {};
    const timeLeft = createTimeLeft();
    let latest: StoredBytes | undefined;
    const show = (bytes: StoredBytes, secondsLeft?: number) => {
      const progress = { storedBytes: bytes.storedBytes, totalBytes: bytes.totalBytes, secondsLeft };
      this.#entries.set(key, { key, choice, ...progress, complete: false, transferring: true });
      this.#onChange();
    };
    const report = () => {
      if (!latest) return;
      const { totalBytes: total = NaN, storedBytes: stored } = latest;
      show(latest, total >= stored ? timeLeft(total - stored, performance.now()) : undefined);
    };
    const onProgress = (bytes: StoredBytes) => {
      const isFirst = latest === undefined;
      latest = bytes;
      if (!isFirst) return;
      report();
      onStart();
    };

    const reports = setInterval(report, REPORT_EVERY_MS);
    show({ storedBytes, totalBytes });
    let failure: Failure | undefined;
    try {
      await this.#saved.put(key, choice);
      await exclusively(key, signal, () => move({ signal, onProgress }));
    } catch (thrown) {
      if (!signal.aborted) failure = toFailure(thrown);
    }
    clearInterval(reports);
    const state = await downloadStateOf(choice);
    this.#transfers.delete(key);
    this.#settle(choice, state, latest && failure);
    if (!this.#entries.has(key)) await this.#saved.delete(key);
    this.#onChange();
    return failure;
  }

  #settle(choice: LocalChoice, state: DownloadState, failure: Failure | undefined): void {
    const key = filesKey(choice);
    if (state.storedBytes === 0 && !failure) this.#entries.delete(key);
    else {
      const rest = { transferring: false, failure: state.complete ? undefined : failure };
      this.#entries.set(key, { key, choice, ...state, ...rest });
    }
  }
}

/** Files that cannot be inspected count as absent. Using the model then reports the cause. */
async function downloadStateOf(choice: LocalChoice): Promise<DownloadState> {
  try {
    return await modelFilesOf(choice).inspect();
  } catch {
    return { complete: false, storedBytes: 0 };
  }
}

/** Two tabs that wrote one file's parts at once would interleave them. */
async function exclusively(key: string, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  await (navigator.locks ? navigator.locks.request(`wireloupe-model ${key}`, { signal }, work) : work());
}
