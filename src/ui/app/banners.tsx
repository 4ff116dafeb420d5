import { createMemo, createSignal, onSettled, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { watch } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { reportFailure } from "../kit/toast.ts";
import { conversationId, openConversation } from "../state/conversation.ts";
import { recoverDrafts } from "../state/message-draft.ts";
import { createTopic } from "../state/topic.ts";

/** Trouble with the page itself, as opposed to a run. */
export function Banners() {
  const storageFailure = createTopic("storage-failure", undefined);
  const isSaving = createMemo(() => !storageFailure());
  // A warning that was dismissed shows again if the trouble ends and comes back.
  const [acknowledged, setAcknowledged] = createSignal<string | undefined>(() => (isSaving(), undefined));
  const [restarted, setRestarted] = createSignal(false);
  const [workerFailure, setWorkerFailure] = createSignal<Failure>();

  onSettled(() =>
    watch("worker-state", (event) => {
      if (event.state === "failed") return void setWorkerFailure(event.failure);
      const id = conversationId();
      setRestarted(true);
      openConversation(id)
        .then(() => recoverDrafts(id, conversationId()))
        .catch(reportFailure);
    }),
  );

  return (
    <div class="banners">
      <Show when={storageFailure()?.code !== acknowledged() && storageFailure()}>
        {(failure) => (
          <Callout tone="warning" role="alert">
            <div class="row">
              <p class="grow">
                <strong>{translate(failure().message)}</strong> {translate(failure().remedy)}
              </p>
              <Button small onClick={() => setAcknowledged(failure().code)}>{t`Dismiss`}</Button>
            </div>
          </Callout>
        )}
      </Show>
      <Show when={restarted() && !workerFailure()}>
        <Callout tone="warning" role="alert">
          <div class="row">
            <p class="grow">
              <strong>{t`The page's background worker stopped and has been restarted.`}</strong>{" "}
              {t`What was saved is still here. A key that was not remembered has to be entered again.`}
            </p>
            <Button small onClick={() => setRestarted(false)}>{t`Dismiss`}</Button>
          </div>
        </Callout>
      </Show>
      <FailureView failure={workerFailure()}>
        <Button small onClick={() => location.reload()}>{t`Reload the page`}</Button>
      </FailureView>
    </div>
  );
}
