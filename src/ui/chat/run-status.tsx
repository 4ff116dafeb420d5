import { createMemo, createSignal, For, onSettled, Show } from "solid-js";
import type { Notice } from "../../agent/failure.ts";
import type { LaneState } from "../../worker/conversations/run-state.ts";
import type { Pending } from "../../worker/pending.ts";
import { sentenceGap, t, translate } from "../i18n/index.ts";
import { Spinner } from "../kit/icon.tsx";
import { pendingRecords } from "../state/activity.ts";
import {
  conversationId,
  isRunning,
  laneById,
  messages,
  openLane,
  runsOnOtherBranch,
} from "../state/conversation.ts";
import { PendingCard } from "./pending-card.tsx";
import { resultOf, rowsOf } from "./rows.ts";

/** What a run is waiting for, when no tool card shows it. */
export function RunStatus() {
  const openCalls = createMemo(() => {
    const { message, answers = [] } = rowsOf(messages(), undefined).at(-1) ?? {};
    const answered = new Set(answers.map((answer) => resultOf(answer)?.toolCallId));
    return (
      message?.content.flatMap((part) =>
        part.type === "tool-call" && !answered.has(part.toolCallId) ? [part.toolCallId] : [],
      ) ?? []
    );
  });
  // A comparison's column asks under the id of its lane.
  const isOnCard = (askedAs: string | undefined) =>
    openCalls().some((id) => askedAs === id || (askedAs && askedAs === openLane()?.id));
  const isOnOtherBranch = ({ toolCallId }: Pending) => laneById(toolCallId) && toolCallId !== openLane()?.id;
  const pending = createMemo(() =>
    pendingRecords().filter(
      (record) => record.conversationId === conversationId() && !isOnCard(record.toolCallId),
    ),
  );
  const silent = createMemo(
    () => isRunning() && !openLane()?.reply.length && openCalls().length === 0 && pending().length === 0,
  );

  return (
    <>
      <For each={pending().filter((record) => !isOnOtherBranch(record))} keyed={(record) => record.id}>
        {(record) => <PendingCard pending={record()} />}
      </For>
      {/* Its form is left out here, since the call's arguments are not in sight. */}
      <Show when={pending().some(isOnOtherBranch)}>
        <p class="row hint">{t`Another column of the comparison is waiting for you.`}</p>
      </Show>
      <Show when={silent()}>
        <Show when={runsOnOtherBranch()} fallback={<Waiting lane={openLane()} />}>
          <p class="row hint">{t`A run is under way on another branch.`}</p>
        </Show>
      </Show>
    </>
  );
}

/** Stands in for a reply that has not begun. */
export function Waiting(props: { lane: LaneState | undefined }) {
  return (
    <p class="row hint" role="status">
      <Spinner size={13} />
      <Show
        when={props.lane?.notice}
        fallback={props.lane?.turn ? t`Waiting for the model…` : t`Preparing the request…`}
      >
        {(notice) => <LiveNotice notice={notice()} />}
      </Show>
    </p>
  );
}

function LiveNotice(props: { notice: Notice }) {
  const [now, setNow] = createSignal(Date.now());
  onSettled(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  });
  const seconds = () => Math.ceil(((props.notice.until ?? 0) - now()) / 1000);
  return (
    <span>
      {translate(props.notice.message)}
      {sentenceGap()}
      <span class="numeric" aria-hidden="true">
        {seconds() > 0 && t`(${seconds()} s left)`}
      </span>
    </span>
  );
}
