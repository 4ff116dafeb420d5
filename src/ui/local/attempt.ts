import { createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { failureOf } from "../kit/failure-of.ts";

/** An action whose wait and failure are shown beside its own button. */
export function createAttempt() {
  const [busy, setBusy] = createSignal(false);
  const [failure, setFailure] = createSignal<Failure>();
  function run(action: () => Promise<unknown>): void {
    setBusy(true);
    setFailure(undefined);
    void action()
      .catch((thrown: unknown) => setFailure(failureOf(thrown)))
      .finally(() => setBusy(false));
  }
  return { busy, failure, run };
}
