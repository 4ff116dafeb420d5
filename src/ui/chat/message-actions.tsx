import { createSignal, createUniqueId, Show } from "solid-js";
import { Dynamic } from "@solidjs/web";
import { Bookmark, Ellipsis, GitFork, Pencil, RefreshCw } from "lucide";
import type { Message } from "../../agent/message.ts";
import { textOf, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Field } from "../kit/field.tsx";
import { Menu, type MenuItem } from "../kit/menu.tsx";
import { reportFailure } from "../kit/toast.ts";
import { conversation, conversationId, isRunning } from "../state/conversation.ts";
import { showConversation } from "../state/navigate.ts";
import { regenerate } from "../state/runs.ts";
import { type TurnDialog, turnExtensions } from "./turn-extensions.ts";

export function MessageActions(props: { message: Message; onEdit: () => void }) {
  const [opened, setOpened] = createSignal<{ dialog: TurnDialog }>();
  const isReply = () => props.message.role === "assistant";

  async function fork() {
    const title = t`${conversation().title || t`Untitled`} (fork)`;
    showConversation(
      await worker.conversations.duplicate(conversationId(), { title, upToMessageId: props.message.id }),
    );
  }

  const items = (): MenuItem[] => [
    { label: t`Fork from here`, icon: GitFork, onSelect: fork },
    { label: t`Name this point`, icon: Bookmark, onSelect: () => setOpened({ dialog: NamePointDialog }) },
    ...(isReply() ? turnExtensions : []).map((extension, index) => ({
      label: extension.label(),
      icon: extension.icon,
      separated: index === 0,
      onSelect: () => ("dialog" in extension ? setOpened(extension) : extension.run(props.message.id)),
    })),
  ];

  return (
    <>
      <span class="message-actions">
        <Show when={props.message.content.some((part) => part.type === "text")}>
          <CopyButton text={() => textOf(props.message)} />
        </Show>
        <IconButton
          small
          icon={Pencil}
          label={t`Edit`}
          disabled={isRunning()}
          onClick={() => props.onEdit()}
        />
        <Show when={isReply()}>
          <IconButton
            small
            icon={RefreshCw}
            label={t`Regenerate`}
            disabled={isRunning()}
            onClick={() => regenerate(props.message.id)}
          />
        </Show>
        <Menu small iconOnly icon={Ellipsis} label={t`More actions`} items={items()} />
      </span>
      <Show when={opened()} keyed>
        {({ dialog }) => (
          <Dynamic component={dialog} messageId={props.message.id} onClose={() => setOpened(undefined)} />
        )}
      </Show>
    </>
  );
}

function NamePointDialog(props: { messageId: string; onClose: () => void }) {
  const formId = createUniqueId();
  let input!: HTMLInputElement;
  const suggestion = () => t`Point ${conversation().checkpoints.length + 1}`;

  function save(event: SubmitEvent) {
    event.preventDefault();
    worker.conversations
      .addCheckpoint(conversationId(), props.messageId, input.value.trim() || suggestion())
      .catch(reportFailure);
    props.onClose();
  }

  return (
    <Dialog
      title={t`Name this point`}
      onClose={() => props.onClose()}
      footer={<Button type="submit" form={formId} variant="primary">{t`Save`}</Button>}
    >
      <form id={formId} class="stack" onSubmit={save}>
        <Field
          label={t`Name`}
          hint={t`The bookmark in the header returns to it, with the settings and files of that moment.`}
        >
          <input ref={input} autofocus autocomplete="off" maxlength={100} placeholder={suggestion()} />
        </Field>
      </form>
    </Dialog>
  );
}
