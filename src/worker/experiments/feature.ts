import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import { Ledger } from "../../evals/experiments/ledger.ts";
import { contentId } from "../../wire/content-id.ts";
import { type JobControls, jobs } from "../evals/jobs.ts";
import { openTrial } from "../evals/open-trial.ts";
import { runKeys } from "../evals/run-keys.ts";
import { found } from "../evals/run-store.ts";
import type { Host } from "../host.ts";
import { applyFix } from "./apply-fix.ts";
import { experimentStore, type StoredExperiment, type Task } from "./experiment-store.ts";
import {
  budgetOfTask,
  carryOut,
  type GivenPrices,
  modelsOf,
  readyFor,
  subjectOf,
  taskOf,
  usualCapOf,
  type Wish,
} from "./tasks.ts";
import { type ExperimentView, viewOf } from "./views.ts";

/** What experiments are about: one turn, or any suite, since an experiment outlives its suite. */
export type Subject = { conversationId: string; messageId: string } | "suites";

/** Why and Improve. Their trials are stored apart from conversations, and become one only when they are opened. */
export default function experimentsFeature(host: Host) {
  const store = experimentStore(host.profile);
  const keys = runKeys(host);
  const { begin, cancel, follow } = host.feature(jobs);

  async function drive(
    experiment: StoredExperiment,
    task: Task,
    { signal, onProgress }: JobControls,
  ): Promise<undefined> {
    const { id, cap } = experiment;
    const save = store.trialSaver(id);
    const ledger: Ledger = new Ledger({
      cap,
      signal,
      earlier: await store.entries(id),
      ready: readyFor(host, task),
      async onTrial(entry, trial, index) {
        // Another tab may have deleted it, and then this throws.
        await store.experiment(id);
        await save(entry, trial, index);
        onProgress({ done: ledger.requests, total: cap });
        // In the bin it would go on spending where nobody can see it or stop it.
        if (task.kind === "why" && !(await host.conversations.find(task.conversationId))) void cancel(id);
      },
    });
    await store.put({ ...experiment, result: undefined });
    await store.put({ ...experiment, result: await carryOut(task, ledger) });
  }

  /** With a higher cap, it goes on where the old one ended it. */
  async function resume(id: string, cap?: number): Promise<void> {
    const [stored, task, entries] = await Promise.all([
      store.experiment(id),
      store.task(id),
      store.entries(id),
    ]);
    const experiment = { ...stored, cap: cap ?? stored.cap };
    await keys.require(experiment);
    await begin(id, { done: entries.length, total: experiment.cap }, (controls) =>
      drive(experiment, task, controls),
    );
  }

  const api = {
    /** The most that it would spend with this cap, or else with the usual one. Throws if it could not begin. */
    async budget(wish: Wish, cap: number | undefined, prices: GivenPrices) {
      const task = await taskOf(host, wish);
      return budgetOfTask(host, task, cap ?? usualCapOf(task), prices);
    },

    /** The model that would be tested. */
    model: async (wish: Wish) => modelsOf(await taskOf(host, wish))[0],

    /** The same for one that has begun, and all of whose requests count. */
    budgetOfStored: async (id: string, cap: number, prices: GivenPrices) =>
      budgetOfTask(host, await store.task(id), cap, prices),

    /** Resolves with its id once it has begun. */
    async start(wish: Wish, cap: number): Promise<string> {
      const task = await taskOf(host, wish);
      await budgetOfTask(host, task, cap);
      const id = `${prefixOf(wish.kind === "why" ? wish : "suites")}/${newId()}`;
      const variants = modelsOf(task).map((model) => ({ variant: { model } }));
      await store.putTask(id, task);
      await store.put({
        id,
        ...subjectOf(task),
        cap,
        variants,
        createdAt: Date.now(),
        keyed: await keys.keyed({ variants }),
      });
      await resume(id);
      return id;
    },

    resume,
    cancel,

    /** The latest first. */
    list: (subject: Subject) => store.list(prefixOf(subject)),

    async view(id: string): Promise<ExperimentView> {
      void follow(id);
      return viewOf(...(await Promise.all([store.experiment(id), store.task(id), store.entries(id)])));
    },

    async missingKeys(id: string): Promise<string[]> {
      const last = (await store.entries(id)).slice(-1);
      const trials = last.map(({ score, isForWriter }) => ({ ...score, variant: isForWriter ? 1 : 0 }));
      return keys.missing(await store.experiment(id), trials);
    },
    enterKeys: async (id: string, entered: Record<string, string>, remember: boolean) =>
      keys.enter(await store.experiment(id), entered, remember),

    /** Gives the id of the conversation that shows it. */
    async openTrial(id: string, index: number): Promise<string> {
      const [entries, record] = await Promise.all([store.entries(id), store.trial(id, index)]);
      return openTrial(
        host,
        say`Trial ${index + 1}: ${found(entries[index]).step}`,
        record,
        contentId(`${id} ${index}`),
      );
    },

    async fix(id: string, finding: number): Promise<void> {
      const [{ result }, task] = await Promise.all([store.experiment(id), store.task(id)]);
      if (task.kind === "why" && result && "findings" in result)
        await applyFix(host, task, found(result.findings[finding]).causes);
    },

    async remove(id: string): Promise<void> {
      await cancel(id);
      await store.remove(id);
    },
  };
  return { api };
}

function prefixOf(subject: Subject): string {
  return subject === "suites" ? subject : `${subject.conversationId}/${subject.messageId}`;
}
