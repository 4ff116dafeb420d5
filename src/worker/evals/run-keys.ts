import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { ModelChoice } from "../../agent/settings.ts";
import type { Score } from "../../evals/score.ts";
import type { Host } from "../host.ts";
import { loadEndpoints } from "../runs/plan-turn.ts";

/** A run or an experiment, as far as its keys go. */
export interface KeyedRun {
  variants: { variant: { model?: ModelChoice } }[];
  /** The base URLs that had a key when it began. */
  keyed?: string[];
}

/** A key lives in one tab unless it is remembered, and a run outlives the tab. */
export function runKeys(host: Host) {
  const endpoints = async () => (await host.lazyFeature(loadEndpoints)).api;
  const endpointsOf = ({ variants }: KeyedRun) =>
    variants.map(({ variant: { model } }) => (model?.kind === "endpoint" ? model : undefined));

  /** The base URLs of a plan's endpoints for which this tab has a key. */
  async function keyed(plan: KeyedRun): Promise<string[]> {
    const { credentials } = await endpoints();
    const found = new Set<string>();
    for (const model of endpointsOf(plan))
      if (model && (await credentials(model.baseUrl))?.apiKey) found.add(model.baseUrl);
    return [...found];
  }

  /** The base URLs whose key the run began with and this tab lacks. With `trials`, also those that refused a key. */
  async function missing(run: KeyedRun, trials: (Score & { variant: number })[] = []): Promise<string[]> {
    const [present, models] = [await keyed(run), endpointsOf(run)];
    const refused = trials.flatMap((trial) =>
      trial.outcome === "error" && trial.failure.code === "wrong-key"
        ? (models[trial.variant]?.baseUrl ?? [])
        : [],
    );
    return [...new Set([...(run.keyed ?? []).filter((baseUrl) => !present.includes(baseUrl)), ...refused])];
  }

  return {
    keyed,

    missing,

    /** Throws if this tab lacks a key that the run began with. */
    async require(run: KeyedRun): Promise<void> {
      const [lacking] = await missing(run);
      if (lacking === undefined) return;
      throw new FailureError({
        code: "key-forgotten",
        message: say`This run began with a key for ${lacking}, which this tab does not have.`,
        remedy: say`Enter the key again, then resume the run.`,
      });
    },

    async enter(run: KeyedRun, keys: Record<string, string>, remember: boolean): Promise<void> {
      const { adopt, credentials } = await endpoints();
      for (const model of endpointsOf(run)) {
        const apiKey = model && keys[model.baseUrl];
        if (apiKey)
          await adopt(model, { headers: {}, ...(await credentials(model.baseUrl)), apiKey, remember });
      }
    },
  };
}
