import { For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Trial, Trials } from "../../worker/inspector/views.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Spinner } from "../kit/icon.tsx";
import { reportFailure } from "../kit/toast.ts";
import { isRunning } from "../state/conversation.ts";
import { createTopic } from "../state/topic.ts";

const TONES = {
  called: "success",
  miscalled: "warning",
  "other-tool": "warning",
  "no-call": "neutral",
  failed: "danger",
} as const;

/** The count of the latest trials, if they were of this turn. */
export function TrialsView(props: { conversationId: string; messageId: string }) {
  const latest = createTopic("trials", undefined);
  const own = () =>
    latest()?.messageId === props.messageId && latest()?.conversationId === props.conversationId
      ? latest()
      : undefined;
  const label = ({ outcome }: Trial) =>
    ({
      called: t`called`,
      miscalled: t`miscalled`,
      "other-tool": t`other tool`,
      "no-call": t`no call`,
      failed: t`failed`,
    })[outcome];
  const tally = ({ toolKey, results }: Trials) => {
    const replies = results.filter(({ outcome }) => outcome !== "failed");
    return t`${toolKey} was called in ${replies.filter(({ outcome }) => outcome === "called").length} of ${replies.length} replies`;
  };
  return (
    <Show when={own()}>
      {(trials) => (
        <div class="stack tight">
          <p class="row" role="status">
            <strong class="numeric">{tally(trials())}</strong>
            {trials().running && <Spinner size={13} />}
          </p>
          <ol class="inspector-trials plain-list">
            <For each={trials().results} keyed={false}>
              {(trial, index) => (
                <li class="row">
                  <Badge tone={TONES[trial().outcome]}>{label(trial())}</Badge>
                  <span class="grow truncate small">
                    {trial().outcome === "failed" ? translate(trial().summary) : trial().summary}
                  </span>
                  <Button
                    small
                    variant="ghost"
                    aria-label={t`Open reply ${index + 1}`}
                    disabled={isRunning()}
                    onClick={() =>
                      void worker.conversations
                        .switchBranch(props.conversationId, trial().messageId)
                        .catch(reportFailure)
                    }
                  >
                    {t`Open`}
                  </Button>
                </li>
              )}
            </For>
          </ol>
          <p class="hint">{t`Each reply is a branch, made with the present settings. No tool was run.`}</p>
        </div>
      )}
    </Show>
  );
}
