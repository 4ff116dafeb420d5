import { CornerDownRight, FileText } from "lucide";
import { createSignal, For, Match, Show, Switch } from "solid-js";
import type { Message, NotePart, Part } from "../../agent/message.ts";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatCount, formatDateTime, formatDuration } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { LongText } from "../kit/long-text.tsx";
import { conversation } from "../state/conversation.ts";
import { BranchSwitch } from "./branch-switch.tsx";
import { MessageActions } from "./message-actions.tsx";
import { MessageEditor } from "./message-editor.tsx";

export function UserMessage(props: { message: Message }) {
  const [editing, setEditing] = createSignal(false);
  const parts = () => <For each={props.message.content}>{(part) => <UserPart part={part} />}</For>;
  return (
    <Show
      when={props.message.content.some((part) => part.type !== "note")}
      fallback={
        <div class="row">
          <div class="grow">{parts()}</div>
          <BranchSwitch messageId={props.message.id} />
        </div>
      }
    >
      <article class="message stack snug" data-role="user">
        <div class="message-head row">
          <span class="message-role" title={formatDateTime(props.message.createdAt)}>
            {conversation().origin?.role ? t`The agent` : t`You`}
          </span>
          <BranchSwitch messageId={props.message.id} />
          <MessageActions message={props.message} onEdit={() => setEditing(true)} />
        </div>
        <Show when={editing()} fallback={<div class="user-content stack">{parts()}</div>}>
          <MessageEditor message={props.message} onClose={() => setEditing(false)} />
        </Show>
      </article>
    </Show>
  );
}

function UserPart(props: { part: Part }) {
  return (
    <Switch>
      <Match when={props.part.type === "text" && props.part}>
        {(part) => (
          <div class="prewrap" dir="auto">
            <LongText text={part().text} />
          </div>
        )}
      </Match>
      <Match when={props.part.type === "image" && props.part}>
        {(image) => (
          <img src={`data:${image().mediaType};base64,${image().data}`} alt={image().name ?? t`Image`} />
        )}
      </Match>
      <Match when={props.part.type === "file" && props.part}>
        {(file) => (
          <Disclosure
            class="small"
            summary={
              <>
                <Icon icon={FileText} size={13} />
                <span class="truncate">{file().name}</span>
                <span class="muted">{t`${formatCount(file().text.length)} characters`}</span>
              </>
            }
          >
            <CodeBlock text={file().text} wrap />
          </Disclosure>
        )}
      </Match>
      <Match when={longNoteIn(props.part)}>
        {(text) => (
          <Disclosure
            class="small long-note"
            summary={
              <>
                <span>{t`Added by the agent`}</span>
                <span class="muted truncate grow">{gistOf(text())}</span>
                <span class="muted">{t`${formatCount(text().length)} characters`}</span>
              </>
            }
          >
            <CodeBlock text={text()} wrap />
          </Disclosure>
        )}
      </Match>
      <Match when={props.part.type === "note" && props.part}>
        {(note) => (
          <p class="note row hint">
            <Icon icon={CornerDownRight} size={13} />
            <span class="prewrap">{wordNote(note())}</span>
          </p>
        )}
      </Match>
    </Switch>
  );
}

const SHORT_NOTE = 160;

function longNoteIn(part: Part): string | undefined {
  const text = part.type === "note" && part.kind === "context" ? part.text : "";
  return text.length > SHORT_NOTE || text.includes("\n") ? text : undefined;
}

function gistOf(text: string): string {
  return text.slice(0, SHORT_NOTE).replace(/<[^<>]*>/g, " ");
}

function wordNote(note: NotePart): string {
  switch (note.kind) {
    case "completion-required":
      return t`The model was reminded to complete the run with a call.`;
    case "resumed":
      return t`The model was told that the run resumes after ${formatDuration(note.idleMs)}.`;
    case "context":
      return t`The model was also told: ${note.text}`;
  }
}
