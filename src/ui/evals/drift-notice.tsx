import { createSignal, For, Show } from "solid-js";
import { describeDrift, worker } from "../../worker/client.ts";
import type { StoredRun } from "../../worker/evals/run-store.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { toast } from "../kit/toast.ts";

/** How the server's tools, when a run began, differed from those that its suite was written for. */
export function DriftNotice(props: { run: StoredRun }) {
  const [isAccepted, setAccepted] = createSignal(false);
  const drift = () => props.run.drift ?? [];

  async function accept() {
    await worker.evals.acceptDrift(props.run.suiteId);
    setAccepted(true);
    toast(t`Later runs are compared with the server as it is now.`);
  }

  return (
    <Show when={drift().length > 0}>
      <Callout tone={drift().some(({ change }) => change === "removed") ? "warning" : "neutral"}>
        <div class="row wrap">
          <div class="grow">
            <strong>{t`The server has changed since the suite was written. This run used its new tools.`}</strong>
            <For each={describeDrift(drift())}>{(sentence) => <p>{translate(sentence)}</p>}</For>
          </div>
          <Button small disabled={isAccepted()} onClick={accept}>{t`Accept the changes`}</Button>
        </div>
      </Callout>
    </Show>
  );
}
