import { sortedJson } from "../../agent/json.ts";
import type { Settings } from "../../agent/settings.ts";
import { USUAL_MAX_TOKENS } from "../../evals/run-trial.ts";
import { SHORT_SUITE } from "../../evals/starter-suite.ts";
import { CALL_FORMATS, labelOfFormat, templateIn } from "../../protocols/catalogue.ts";
import type { RunPlan, StoredRun } from "./run-store.ts";
import { SHORT_ID } from "./suite-store.ts";

export const SEARCH_SIZE = { cases: SHORT_SUITE.cases.length, formats: CALL_FORMATS.length };

/** The short suite in every format, on the model and with the sampling of these settings. */
export function formatSearch(settings: Settings): RunPlan {
  const { model, strict, constrainCalls } = settings;
  const sampling = { ...settings.sampling, maxTokens: settings.sampling.maxTokens ?? USUAL_MAX_TOKENS };
  const variants = CALL_FORMATS.map((format) => ({
    label: labelOfFormat(format, true),
    variant: {
      ...format,
      model,
      strict,
      constrainCalls,
      sampling,
      xmlTemplate: templateIn(settings, format.dialect),
    },
  }));
  // One at a time: a local server has often one slot, and the wait would count as the trial's time.
  return { suiteId: SHORT_ID, variants, repeats: 1, concurrency: 1 };
}

export function isSearchOf({ suiteId, variants }: StoredRun, { model }: Settings): boolean {
  return suiteId === SHORT_ID && sortedJson(variants[0]?.variant.model) === sortedJson(model);
}

/** Whether a search with these settings would measure something else than this one did. */
export function isOutdated(run: StoredRun, settings: Settings): boolean {
  return sortedJson(run.variants) !== sortedJson(formatSearch(settings).variants);
}
