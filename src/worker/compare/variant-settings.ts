import { withoutUndefined } from "../../agent/json.ts";
import type { Settings } from "../../agent/settings.ts";
import type { Variant } from "../../evals/run-trial.ts";

/** What a variant changes in a conversation. The tools' wording is the variant's; which tools are on is not. */
export function variantChanges({ tools: own }: Settings, variant: Variant): Partial<Settings> {
  const { tools: worded = own } = variant;
  const tools = Object.keys({ ...own, ...worded }).map((key) => {
    const setting = { ...worded[key], enabled: own[key]?.enabled };
    return [key, withoutUndefined(setting)] as const;
  });
  return { ...variant, tools: Object.fromEntries(tools) };
}
