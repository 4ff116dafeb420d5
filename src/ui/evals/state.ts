import { createMemo, createSignal } from "solid-js";
import type { Variant } from "../../evals/run-trial.ts";
import { worker } from "../../worker/client.ts";
import { draftOf } from "../kit/draft.ts";
import { readPreference, writePreference } from "../kit/preference.ts";
import { createQuery } from "../kit/query.ts";
import { setMainView } from "../state/layout.ts";
import { createTopic } from "../state/topic.ts";

// The view is closed whenever a trial is opened, and has to come back as it was.
export const [tab, setTab] = createSignal<"cases" | "setup" | "results" | "improve">("setup");
export const [chosenRunId, setChosenRunId] = createSignal<string>();

const [chosenSuiteId, setChosenSuiteId] = createSignal(readPreference("suite"));
export { chosenSuiteId };

export function chooseSuite(id: string): void {
  writePreference("suite", id);
  setChosenSuiteId(id);
  setChosenRunId(undefined);
}

/** Shows a suite's cases, from anywhere in the page. */
export function openSuite(id: string): void {
  chooseSuite(id);
  setTab("cases");
  refresh();
  setMainView("evals");
}

/** Unless one has been chosen, Improve tests the chat's model. */
export const variantToImprove = draftOf<Variant>(["evaluation", "variant to improve"]);

/** Shows Improve for the chosen suite, from anywhere in the page. */
export function openImprove(variant?: Variant): void {
  if (variant) variantToImprove.set(variant);
  else variantToImprove.discard();
  setTab("improve");
  setMainView("evals");
}

const [revision, setRevision] = createSignal(0);
export { revision };

/** Tells whatever shows stored suites or runs to read them again. */
export function refresh(): void {
  setRevision((count) => count + 1);
}

export const activity = createTopic("evals", undefined);

/** A run's results, read again as it goes on. */
export function createReport(id: () => string) {
  const state = createMemo(() => activity()?.[id()]);
  return createQuery(
    () => ({ id: id(), state: state() }),
    (asked) => worker.evals.report(asked.id),
  );
}
