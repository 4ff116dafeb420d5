import { newId } from "../../agent/id.ts";
import type { Settings } from "../../agent/settings.ts";
import { briefQuestion, changesSince, reportOf, type Report } from "../../evals/report.ts";
import type { TrialPosition } from "../../evals/run-suite.ts";
import { writeReport } from "../../evals/write-report.ts";
import { formatOf } from "../../protocols/catalogue.ts";
import type { Host } from "../host.ts";
import { driveRun, readyVariantsOf } from "./drive-run.ts";
import { followedServers } from "./followed-servers.ts";
import { formatSearch, isOutdated, isSearchOf, SEARCH_SIZE } from "./format-search.ts";
import { jobs } from "./jobs.ts";
import { openTrial } from "./open-trial.ts";
import { runKeys } from "./run-keys.ts";
import { runStore, positionsOfRun, type RunPlan, type StoredRun } from "./run-store.ts";
import { suiteStore } from "./suite-store.ts";
import { winnerOf } from "./winner.ts";

export default function evalsFeature(host: Host) {
  const suites = suiteStore(host);
  const store = runStore(host.profile);
  const keys = runKeys(host);
  const { begin, cancel, follow } = host.feature(jobs);

  async function resume(id: string): Promise<void> {
    const run = await store.run(id);
    await keys.require(run);
    await begin(id, { done: 0, total: positionsOfRun(run).length }, (controls) =>
      driveRun(host, store, run, controls),
    );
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
