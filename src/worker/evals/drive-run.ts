import type { Failure } from "../../agent/failure.ts";
import { defaultSettings } from "../../agent/settings.ts";
import { runSuite } from "../../evals/run-suite.ts";
import type { ReadyVariant } from "../../evals/run-trial.ts";
import { recordedTrial } from "../../evals/recorded-trial.ts";
import { protocolFor } from "../../protocols/index.ts";
import type { Host } from "../host.ts";
import { createModel, requireModel } from "../runs/plan-turn.ts";
import type { JobControls } from "./jobs.ts";
import { positionsOfRun, type RunPlan, type RunStore, type StoredRun } from "./run-store.ts";

export function readyVariantsOf(host: Host, { variants }: RunPlan): Promise<ReadyVariant[]> {
  return Promise.all(
    variants.map(async ({ variant }) => ({
      variant,
      protocol: protocolFor(variant),
      model: await createModel(host, requireModel({ ...defaultSettings(), ...variant })),
    })),
  );
}

/** Runs the trials that have no judgement yet. Gives the failure that made it leave some out. */
export async function driveRun(
  host: Host,
  store: RunStore,
  run: StoredRun,
  { signal, onProgress }: JobControls,
): Promise<Failure | undefined> {
  const [suite, earlier, readyVariants] = await Promise.all([
    store.suite(run.id),
    store.trials(run.id),
    readyVariantsOf(host, run),
  ]);
  // An engine in this browser takes one request at a time, and the wait would count as the trial's time.
  const allRemote = run.variants.every(({ variant }) => variant.model?.kind === "endpoint");
  const { gaveUp } = await runSuite({
    positions: positionsOfRun(run),
    earlier,
    concurrency: allRemote ? run.concurrency : 1,
    signal,
    onProgress,
    async run(position) {
      const [testCase, variant] = [suite.cases[position.case]!, readyVariants[position.variant]!];
      const { score, spent, messages, setup, wire } = await recordedTrial(suite, testCase, variant, {
        signal,
        repeat: position.repeat,
      });
      const trial = { ...position, ...score, ...spent };
      await store.addTrial(run.id, trial, { messages, setup, wire });
      return trial;
    },
  });
  return gaveUp;
}
