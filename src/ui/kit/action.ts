import { createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { failureOf } from "./failure-of.ts";

/** Tracks work whose wait and failure are shown beside the button that started it. */
export function createAction() {
  const [busy, setBusy] = createSignal(false);
  const [failure, setFailure] = createSignal<Failure>();
  const dismiss = () => setFailure(undefined);
  function run(work: Promise<unknown>): void {
    setBusy(true);
    dismiss();
    void work.catch((thrown: unknown) => setFailure(failureOf(thrown))).finally(() => setBusy(false));
  }
  return { busy, failure, run, dismiss };
}
