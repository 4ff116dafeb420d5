import { Match, onSettled, Show, Switch } from "solid-js";
import { watch, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCount } from "../kit/format.ts";
import { reportFailure } from "../kit/toast.ts";
import { mainView, setMainView } from "../state/layout.ts";
import { followNewest } from "./follow-newest.ts";
import { watched } from "./state.ts";
import "./watch.css";

/** Says whether the recorder is listening, for as long as the page watches one. */
export default function WatchBar() {
  const start = () => void worker.watch.start().catch(reportFailure);
  onSettled(() => {
    start();
    return watch("worker-state", start);
  });
  followNewest();

  return (
    <Show when={watched()}>
      {(view) => (
        <>
          <div class="watch-bar row small" data-state={view().state}>
            <span class="watch-light" aria-hidden="true" />
            <span class="grow truncate" role="status">
              <Switch fallback={t`No recorder is running at this address.`}>
                <Match when={view().state === "listening" && view().recorder}>
                  {(recorder) => t`Listening on ${recorder().proxy}, for ${recorder().upstream}`}
                </Match>
                <Match
                  when={view().state === "stopped"}
                >{t`The recorder has stopped. What it recorded stays here.`}</Match>
              </Switch>
            </span>
            <Show when={mainView() !== "watch"}>
              <Button small variant="ghost" class="numeric" onClick={() => setMainView("watch")}>
                {t`Requests: ${formatCount(view().requestCount)}`}
              </Button>
            </Show>
          </div>
          <Show when={view().state === "listening" && view().recorder?.writeError}>
            {(cause) => (
              <Callout tone="warning" role="alert">
                <p>
                  <strong>{t`The recording cannot be written, so requests are passed on but not shown.`}</strong>{" "}
                  {t`Make room on the disk, or start the recorder with another file.`} <code>{cause()}</code>
                </p>
              </Callout>
            )}
          </Show>
          <FailureView failure={view().failure} />
        </>
      )}
    </Show>
  );
}
