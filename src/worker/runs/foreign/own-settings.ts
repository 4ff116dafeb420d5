import { sortedJson, withoutUndefined } from "../../../agent/json.ts";
import type { Settings } from "../../../agent/settings.ts";

/**
 * A conversation has one set of settings, which began as those of the capture's last request (`initial`), while
 * each captured turn has its `own`. A turn keeps its own wherever the user has left the initial value alone.
 */
export function withOwnSettings(current: Settings, initial: Settings, own: Settings): Settings {
  const { protocol, dialect, systemPrompt, xmlTemplate } = unlessChanged(current, initial, own);
  const sampling = unlessChanged(current.sampling, initial.sampling, own.sampling);
  return withoutUndefined({ ...current, protocol, dialect, systemPrompt, xmlTemplate, sampling });
}

function unlessChanged<Values extends object>(current: Values, initial: Values, own: Values): Values {
  const merged = { ...initial, ...own, ...current };
  for (const key of Object.keys(merged) as (keyof Values)[])
    merged[key] = sortedJson(current[key]) === sortedJson(initial[key]) ? own[key] : current[key];
  return withoutUndefined(merged);
}
