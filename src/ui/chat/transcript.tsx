import { Bookmark, FileInput, FoldVertical, X } from "lucide";
import { createMemo, For, Match, Show, Switch } from "solid-js";
import type { Compaction } from "../../agent/message.ts";
import { worker } from "../../worker/client.ts";
import { sentenceGap, t, translate } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { IconButton } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatCompact } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import {
  conversation,
  conversationId,
  earlierCount,
  laterCount,
  liveTurn,
  messages,
  runsElsewhere,
  shownMessages,
} from "../state/conversation.ts";
import { revealed } from "../state/revealed.ts";
import { watchedLane, WatchedReply } from "../watch/watched-reply.tsx";
import { AssistantTurn } from "./assistant-turn.tsx";
import { ResultSwitches } from "./branch-switch.tsx";
import { EarlierMessages } from "./earlier-messages.tsx";
import { FollowingMessages } from "./following-messages.tsx";
import { LaterMessages } from "./later-messages.tsx";
import { RevealMark } from "./reveal-mark.tsx";
import { holds, resultOf, type Row, rowsOf, viewStart } from "./rows.ts";
import { RunEnding } from "./run-ending.tsx";
import { RunStatus } from "./run-status.tsx";
import { ToolCard } from "./tool-card.tsx";
import { UserMessage } from "./user-message.tsx";
import "./transcript.css";

/** The open branch of the open conversation. */
export default function Transcript() {
  const liveId = createMemo(() => (laterCount() > 0 ? undefined : liveTurn()?.messageId));
  const rows = createMemo<Row[]>((previous) => rowsOf(shownMessages(), liveId(), previous));
  const start = createMemo(() => viewStart(messages()));

  return (
    <>
      <OriginNote />
      <Show when={earlierCount() > 0}>
        <EarlierMessages />
      </Show>
      <For each={rows()} keyed={(row) => row.id}>
        {(row) => (
          <Boundary inline>
            <Show when={start()?.messageId === row().id && start()}>
              {(start) => <CompactionMarker compaction={start().compaction} />}
            </Show>
            <Show when={holds(row(), revealed()?.messageId) && !revealed()?.from && revealed()} keyed>
              {(place) => <RevealMark words={place.words} />}
            </Show>
            <RowView row={row()} />
            <Show when={row().message?.role === "tool" && row().message}>
              {(result) => <ResultSwitches results={[result()]} />}
            </Show>
            <NamedPoints row={row()} />
          </Boundary>
        )}
      </For>
      <Show when={laterCount() === 0} fallback={<LaterMessages />}>
        <RunStatus />
        <FollowingMessages />
        <Show when={watchedLane()} fallback={<RunEnding />}>
          {(lane) => <WatchedReply lane={lane()} />}
        </Show>
      </Show>
      <Show when={runsElsewhere()}>
        <Callout>{t`This run belongs to another tab, and is followed here. Approvals and questions wait in that tab.`}</Callout>
      </Show>
    </>
  );
}

function RowView(props: { row: Row }) {
  return (
    <Switch fallback={<AssistantTurn row={props.row} />}>
      <Match when={props.row.message?.role === "user" && props.row.message}>
        {(message) => <UserMessage message={message()} />}
      </Match>
      {/* A capture may hold a result without its call. */}
      <Match when={props.row.message?.role === "tool" && resultOf(props.row.message)}>
        {(result) => (
          <ToolCard
            call={{
              type: "tool-call",
              toolCallId: result().toolCallId,
              toolName: result().toolName,
              input: {},
            }}
            result={result()}
          />
        )}
      </Match>
    </Switch>
  );
}

function CompactionMarker(props: { compaction: Compaction }) {
  const sizes = () =>
    `${formatCompact(props.compaction.tokensBefore)} → ${formatCompact(props.compaction.tokensAfter)}`;
  return (
    <p class="marker row hint" data-tone="warning">
      <Icon icon={FoldVertical} size={13} />
      <span>
        {props.compaction.keepFromId
          ? t`The model's view begins here. Of what is above, it gets only the task (${sizes()} tokens).`
          : t`Above here, the model gets tool results in shortened form (${sizes()} tokens).`}
      </span>
    </p>
  );
}

function NamedPoints(props: { row: Row }) {
  const points = () => conversation().checkpoints.filter(({ messageId }) => holds(props.row, messageId));
  return (
    <For each={points()} keyed={(point) => point.id}>
      {(point) => (
        <p class="marker row hint" data-tone="accent">
          <Icon icon={Bookmark} size={13} />
          <span class="truncate">{point().name}</span>
          <IconButton
            small
            icon={X}
            label={t`Forget this point`}
            onClick={() => worker.conversations.removeCheckpoint(conversationId(), point().id)}
          />
        </p>
      )}
    </For>
  );
}

/** Where an imported conversation came from, and what of it could not be read. */
function OriginNote() {
  return (
    <Show when={conversation().origin}>
      {(origin) => (
        <Callout icon={FileInput}>
          <p>
            {translate(origin().label ?? "") || t`Read from a file.`}
            {sentenceGap()}
            {origin().role === "sub-agent" &&
              t`It is a sub-agent's conversation, so another agent wrote the task.`}
            {origin().role === "side-request" &&
              t`These are requests on the side, such as for a title. Each is a branch.`}
          </p>
          <Show when={origin().omissions.length > 0}>
            <Disclosure
              summary={t`Left out: ${origin().omissions.length}`}
              open={origin().omissions.length <= 3}
            >
              <ul class="small">
                <For each={origin().omissions}>{(omission) => <li>{translate(omission)}</li>}</For>
              </ul>
            </Disclosure>
          </Show>
        </Callout>
      )}
    </Show>
  );
}
