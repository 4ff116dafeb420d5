import { For, Show } from "solid-js";
import type { Place, Sample, SampleSeries } from "../../worker/inspector/views.ts";
import { ReplyParts } from "../chat/reply-parts.tsx";
import { Waiting } from "../chat/run-status.tsx";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Spinner } from "../kit/icon.tsx";
import { isRunning, laneById } from "../state/conversation.ts";
import { showMessage } from "../state/navigate.ts";
import { createTopic } from "../state/topic.ts";

const TONES = {
  called: "success",
  miscalled: "warning",
  "other-tool": "warning",
  "no-call": "neutral",
  failed: "danger",
} as const;

/** The count of the latest samples, if they were of this turn. */
export function SamplesView(props: Place) {
  const latest = createTopic("samples", undefined);
  const own = () =>
    latest()?.messageId === props.messageId && latest()?.conversationId === props.conversationId
      ? latest()
      : undefined;
  const label = ({ outcome }: Sample) =>
    ({
      called: t`called`,
      miscalled: t`miscalled`,
      "other-tool": t`other tool`,
      "no-call": t`no call`,
      failed: t`failed`,
    })[outcome];
  const tally = ({ toolKey, results }: SampleSeries) => {
    const replies = results.filter(({ outcome }) => outcome !== "failed");
    return t`${toolKey} was called in ${replies.filter(({ outcome }) => outcome === "called").length} of ${replies.length} replies`;
  };
  return (
    <Show when={own()}>
      {(samples) => (
        <div class="stack tight">
          <p class="row" role="status">
            <strong class="numeric">{tally(samples())}</strong>
            {samples().laneId && <Spinner size={13} />}
          </p>
          <ol class="inspector-samples plain-list">
            <For each={samples().results} keyed={false}>
              {(sample, index) => (
                <li class="row">
                  <Badge tone={TONES[sample().outcome]}>{label(sample())}</Badge>
                  <span class="grow truncate small">
                    {sample().outcome === "failed" ? translate(sample().summary) : sample().summary}
                  </span>
                  <Button
                    small
                    variant="ghost"
                    aria-label={t`Open reply ${index + 1}`}
                    disabled={isRunning()}
                    onClick={() => showMessage(sample().messageId, { id: props.conversationId })}
                  >
                    {t`Open`}
                  </Button>
                </li>
              )}
            </For>
          </ol>
          <Show when={laneById(samples().laneId)}>
            {(lane) => (
              <Show when={lane().reply.length > 0} fallback={<Waiting lane={lane()} />}>
                <ReplyParts row={{ id: lane().id, answers: [] }} lane={lane()} />
              </Show>
            )}
          </Show>
          <p class="hint">{t`Each reply is a branch, made with the present settings. No tool was run.`}</p>
        </div>
      )}
    </Show>
  );
}
