import { Show } from "solid-js";
import type { LaneState } from "../../worker/conversations/run-state.ts";
import { authorName } from "../chat/names.ts";
import { ReplyParts } from "../chat/reply-parts.tsx";
import { t } from "../i18n/index.ts";
import { Spinner } from "../kit/icon.tsx";
import { conversationId, isRunning, messages } from "../state/conversation.ts";
import { watched } from "./state.ts";

/** The reply that another agent is getting at the end of the open branch, if it is getting one. */
export function watchedLane(): LaneState | undefined {
  const lane = watched()?.replies[conversationId()];
  return lane?.leafId === messages().at(-1)?.id && !isRunning() ? lane : undefined;
}

export function WatchedReply(props: { lane: LaneState }) {
  return (
    <article class="message stack snug" data-role="assistant">
      <div class="message-head row">
        <span class="message-role truncate" title={props.lane.turn?.model.source}>
          {authorName(props.lane.turn?.model) || t`Assistant`}
        </span>
      </div>
      <ReplyParts row={{ id: props.lane.id, answers: [] }} lane={props.lane} />
      <Show
        when={watched()?.state === "listening"}
        fallback={<p class="hint">{t`The recorder stopped before this reply had ended.`}</p>}
      >
        <p class="row hint">
          <Spinner size={13} />
          {props.lane.reply.length === 0 ? t`Waiting for the model…` : t`Your agent is getting this reply…`}
        </p>
      </Show>
    </article>
  );
}
