import { FailureError, toFailure, type Failure } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import type { Settings } from "../../agent/settings.ts";
import { briefQuestion, changesSince, reportOf, type Report } from "../../evals/report.ts";
import type { Progress, TrialPosition } from "../../evals/run-suite.ts";
import { writeReport } from "../../evals/write-report.ts";
import { formatOf } from "../../protocols/catalogue.ts";
import type { Host } from "../host.ts";
import { isLockHeld, takeLock } from "../locks.ts";
import { driveRun, readyVariantsOf } from "./drive-run.ts";
import { followedServers } from "./followed-servers.ts";
import { formatSearch, isOutdated, isSearchOf, SEARCH_SIZE } from "./format-search.ts";
import { openTrial } from "./open-trial.ts";
import { runKeys } from "./run-keys.ts";
import { runStore, positionsOfRun, type RunPlan, type StoredRun } from "./run-store.ts";
import { suiteStore } from "./suite-store.ts";
import { winnerOf } from "./winner.ts";

const LOCK_WAIT_MS = 1000;
const MIN_ANNOUNCE_MS = 200;

const lockOf = (id: string) => `wireloupe-eval-${id}`;

export interface RunActivity {
  /** Present while the run is under way. */
  progress?: Progress;
  /** It is under way in another tab. */
  isElsewhere?: boolean;
  /** Why it ended early. */
  failure?: Failure;
}

declare module "../topics.ts" {
  interface Topics {
    /** The runs that this tab has worked on, by id. */
    evals: Record<string, RunActivity>;
  }
}

export default function evalsFeature(host: Host) {
  const suites = suiteStore(host);
  const store = runStore(host.profile);
  const keys = runKeys(host);
  const active = new Map<string, { controller: AbortController; ended: Promise<void> }>();
  const activity: Record<string, RunActivity> = {};
  let timer: ReturnType<typeof setTimeout> | undefined;

  function announce(): void {
    clearTimeout(timer);
    timer = undefined;
    host.publish("evals", { ...activity });
  }

  async function resume(id: string): Promise<void> {
    const run = await store.run(id);
    const [lacking] = await keys.missing(run);
    if (lacking !== undefined) {
      throw new FailureError({
        code: "key-forgotten",
        message: say`This run began with a key for ${lacking}, which this tab does not have.`,
        remedy: say`Enter the key again, then resume the run.`,
      });
    }
    const lock = await takeLock(lockOf(id), AbortSignal.timeout(LOCK_WAIT_MS));
    if (!lock || active.has(id)) {
      throw new FailureError({
        code: "run-under-way",
        message: say`This run is under way, perhaps in another tab.`,
        remedy: say`Wait for it to end, or stop it.`,
      });
    }
    const controller = new AbortController();
    const onProgress = (progress: Progress) => {
      activity[id] = { progress };
      // The page reads the whole report each time, so a longer one is announced less often.
      timer ??= setTimeout(announce, Math.max(MIN_ANNOUNCE_MS, progress.done));
    };
    const ended = driveRun(host, store, run, { signal: controller.signal, onProgress })
      .catch(toFailure)
      .then((failure) => {
        active.delete(id);
        lock.release();
        activity[id] = { failure };
        announce();
      });
    active.set(id, { controller, ended });
    activity[id] = { progress: { done: 0, total: positionsOfRun(run).length } };
    announce();
  }

  async function cancel(id: string): Promise<void> {
    active.get(id)?.controller.abort();
    await active.get(id)?.ended;
  }

  /** Says so while another tab has a run under way, and again when that has ended. */
  async function follow(id: string): Promise<void> {
    if (!(await isLockHeld(lockOf(id))) || active.has(id) || activity[id]?.isElsewhere) return;
    activity[id] = { isElsewhere: true };
    announce();
    (await takeLock(lockOf(id)))?.release();
    if (activity[id]?.isElsewhere) activity[id] = {};
    announce();
  }

  async function report(id: string): Promise<Report> {
    void follow(id);
    const { suiteName, caseIds, questions, drift, variants } = await store.run(id);
    const names = variants.map(({ label, variant, variant: { model } }) => ({
      label,
      ...formatOf(variant),
      model: model && "modelId" in model ? model.modelId : "by-hand",
    }));
    return reportOf({ suite: suiteName, cases: caseIds, questions, drift }, names, await store.trials(id));
  }

  /** Resolves with the run's id once it has begun. */
  async function start(plan: RunPlan): Promise<string> {
    const suite = await followedServers(host).runnable(await suites.suite(plan.suiteId));
    const run: StoredRun = {
      ...plan,
      id: newId(),
      suiteName: suite.name,
      caseIds: suite.cases.map(({ id }) => id),
      questions: suite.cases.map(briefQuestion),
      drift: suite.drift,
      createdAt: Date.now(),
    };
    // Both throw if the run could never work, and then nothing is stored.
    positionsOfRun(run);
    await readyVariantsOf(host, run);
    await store.add({ ...run, keyed: await keys.keyed(run) }, suite);
    await resume(run.id);
    return run.id;
  }

  const api = {
    ...suites,
    resume,
    cancel,
    report,
    runs: () => store.list(),

    start,

    missingKeys: async (id: string) => keys.missing(await store.run(id), await store.trials(id)),
    async resumeWithKeys(id: string, entered: Record<string, string>, remember: boolean): Promise<void> {
      await keys.enter(await store.run(id), entered, remember);
      await resume(id);
    },

    /** The latest run, if it has trials that were never tried. */
    async unfinishedRun(): Promise<StoredRun | undefined> {
      const [run] = await store.list();
      return run && (await store.trials(run.id)).length < positionsOfRun(run).length ? run : undefined;
    },

    findFormat: (settings: Settings): Promise<string> => start(formatSearch(settings)),
    /** How large a search for the best format is, and the latest one on this model. */
    async formatSearch(settings: Settings) {
      const run = (await store.list()).find((stored) => isSearchOf(stored, settings));
      return { ...SEARCH_SIZE, run, isOutdated: run !== undefined && isOutdated(run, settings) };
    },

    async removeRun(id: string): Promise<void> {
      await cancel(id);
      await store.remove(id);
    },

    async winner(id: string) {
      const [run, suite, results] = await Promise.all([store.run(id), store.suite(id), report(id)]);
      return winnerOf(host, run, suite, results);
    },

    changes: async (id: string, earlierId: string) => changesSince(await report(earlierId), await report(id)),

    async openTrial(id: string, position: TrialPosition): Promise<string> {
      const [{ caseIds, variants }, record] = await Promise.all([store.run(id), store.record(id, position)]);
      return openTrial(host, `${caseIds[position.case]} · ${variants[position.variant]?.label}`, record);
    },
  };
  return { api, writeReport };
}
