import { flush } from "solid-js";
import type { Settings } from "../../agent/settings.ts";
import { sortedJson, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { draftOf, eraseDrafts } from "../kit/draft.ts";
import { toast, toastWithUndo } from "../kit/toast.ts";
import { changeSettings, conversationId, settings } from "../state/conversation.ts";

/** Settings as they were before something replaced them. */
export interface Replaced {
  at: number;
  /** Those that changed. A key that `values` lacks was unset. */
  keys: (keyof Settings)[];
  values: Partial<Settings>;
}

const MOST_KEPT = 5;

const NAMES: Partial<Record<keyof Settings, () => string>> = {
  systemPrompt: () => t`System prompt`,
  xmlTemplate: () => t`XML template`,
  outputSchema: () => t`Output schema`,
  model: () => t`Model`,
  convertsApi: () => "API",
  protocol: () => t`Protocol`,
  dialect: () => t`Dialect`,
  tools: () => t`Tools`,
  userTools: () => t`Tools`,
  sampling: () => t`Sampling`,
};

/** A conversation's latest replacements, the newest first. The settings panel offers them once the toast is gone. */
export const replacedIn = (id: string) => draftOf<Replaced[]>(["replaced settings", id]);
export const forgetReplaced = (id: string): void => eraseDrafts("replaced settings", id);

export function namesOf({ keys }: Replaced): string {
  return [...new Set(keys.map((key) => NAMES[key]?.() ?? t`Other settings`))].join(" · ");
}

export function changeBackTo({ keys, values }: Replaced): Partial<Settings> {
  return Object.fromEntries(keys.map((key) => [key, values[key]]));
}

/**
 * Does work that may replace settings of the open conversation, and offers Undo for those that it did.
 * Undo reaches this conversation even if another is open by then.
 */
export async function withUndo(work: () => Promise<unknown>, message?: string): Promise<void> {
  const [id, before] = [conversationId(), settings()];
  await work();
  flush();
  if (id !== conversationId()) return;
  const after = settings();
  const keys = differing(Object.keys({ ...before, ...after }) as (keyof Settings)[], before, after);
  // To get a first model replaces nothing.
  if (keys.every((key) => key === "model" && !before.model))
    return message === undefined ? undefined : toast(message);

  const replaced = keep(id, keys, before);
  toastWithUndo(message ?? t`Settings replaced: ${namesOf(replaced)}`, async () => {
    // What the user has written there since is replaced in its turn, and can be put back too.
    const edited = id === conversationId() ? differing(keys, after, settings()) : [];
    if (edited.length > 0) keep(id, edited, settings());
    await worker.conversations.changeSettings(id, changeBackTo(replaced));
    const history = replacedIn(id);
    history.set(history.value()?.filter((other) => other !== replaced) ?? []);
  });
}

export function changeWithUndo(change: Partial<Settings>, message?: string): void {
  void withUndo(() => changeSettings(change), message);
}

function differing(keys: (keyof Settings)[], one: Settings, other: Settings): (keyof Settings)[] {
  return keys.filter((key) => sortedJson(one[key] ?? null) !== sortedJson(other[key] ?? null));
}

function keep(id: string, keys: (keyof Settings)[], from: Settings): Replaced {
  const replaced = { at: Date.now(), keys, values: Object.fromEntries(keys.map((key) => [key, from[key]])) };
  const history = replacedIn(id);
  history.set([replaced, ...(history.value() ?? [])].slice(0, MOST_KEPT));
  return replaced;
}
