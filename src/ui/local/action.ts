import { createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { failureOf } from "../kit/failure-of.ts";

/** An action whose wait and failure are shown beside its own button. */
export function createAction() {
  const [busy, setBusy] = createSignal(false);
  const [failure, setFailure] = createSignal<Failure>();
  function run(work: () => Promise<unknown>): void {
    setBusy(true);
    setFailure(undefined);
    void work()
      .catch((thrown: unknown) => setFailure(failureOf(thrown)))
      .finally(() => setBusy(false));
  }
  return { busy, failure, run };
}
