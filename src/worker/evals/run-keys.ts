import type { Trial } from "../../evals/run-suite.ts";
import type { Host } from "../host.ts";
import { loadEndpoints } from "../runs/plan-turn.ts";
import type { RunPlan, StoredRun } from "./run-store.ts";

/** A key lives in one tab unless it is remembered, and a run outlives the tab. */
export function runKeys(host: Host) {
  const endpoints = async () => (await host.lazyFeature(loadEndpoints)).api;
  const endpointsOf = ({ variants }: RunPlan) =>
    variants.map(({ variant: { model } }) => (model?.kind === "endpoint" ? model : undefined));

  /** The base URLs of a plan's endpoints for which this tab has a key. */
  async function keyed(plan: RunPlan): Promise<string[]> {
    const { credentials } = await endpoints();
    const found = new Set<string>();
    for (const model of endpointsOf(plan))
      if (model && (await credentials(model.baseUrl))?.apiKey) found.add(model.baseUrl);
    return [...found];
  }

  return {
    keyed,

    /** The base URLs whose key the run began with and this tab lacks. With `trials`, also those that refused a key. */
    async missing(run: StoredRun, trials: Trial[] = []): Promise<string[]> {
      const [present, models] = [await keyed(run), endpointsOf(run)];
      const refused = trials.flatMap((trial) =>
        trial.outcome === "error" && trial.failure.code === "wrong-key"
          ? (models[trial.variant]?.baseUrl ?? [])
          : [],
      );
      return [...new Set([...(run.keyed ?? []).filter((baseUrl) => !present.includes(baseUrl)), ...refused])];
    },

    async enter(run: StoredRun, keys: Record<string, string>, remember: boolean): Promise<void> {
      const { adopt, credentials } = await endpoints();
      for (const model of endpointsOf(run)) {
        const apiKey = model && keys[model.baseUrl];
        if (apiKey)
          await adopt(model, { headers: {}, ...(await credentials(model.baseUrl)), apiKey, remember });
      }
    },
  };
}
