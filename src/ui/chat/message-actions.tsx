import {
  Bookmark,
  Braces,
  Columns2,
  Ellipsis,
  FilePenLine,
  FlaskConical,
  GitFork,
  type IconNode,
  Pencil,
  PencilLine,
  RefreshCw,
  RotateCcw,
} from "lucide";
import { type Component, createSignal, createUniqueId, Show, untrack } from "solid-js";
import { Dynamic } from "@solidjs/web";
import type { Message } from "../../agent/message.ts";
import { textOf, worker } from "../../worker/client.ts";
import { setReplayedId } from "../compare/replay-request.ts";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Field } from "../kit/field.tsx";
import { Menu, type MenuItem } from "../kit/menu.tsx";
import { reportFailure } from "../kit/toast.ts";
import { conversation, conversationId, isRunning } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";
import { setMainView } from "../state/layout.ts";
import { showConversation } from "../state/navigate.ts";
import { editRequest, regenerate } from "../state/runs.ts";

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
        <IconButton small icon={Pencil} label={t`Edit`} disabled={isRunning()} onClick={props.onEdit} />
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
  const draft = editorDraft<string>(
    "point",
    untrack(() => props.messageId),
  );
  const suggestion = () => t`Point ${conversation().checkpoints.length + 1}`;

  function save(event: SubmitEvent) {
    event.preventDefault();
    worker.conversations
      .addCheckpoint(conversationId(), props.messageId, draft.value()?.trim() || suggestion())
      .then(draft.discard, reportFailure);
    props.onClose();
  }

  return (
    <Dialog
      title={t`Name this point`}
      onClose={props.onClose}
      footer={<Button type="submit" form={formId} variant="primary">{t`Save`}</Button>}
    >
      <form id={formId} class="stack" onSubmit={save}>
        <Field
          label={t`Name`}
          hint={t`The bookmark in the header returns to it, with the settings and files of that moment.`}
        >
          <input
            value={draft.value() ?? ""}
            onInput={(event) => draft.set(event.currentTarget.value)}
            autofocus
            autocomplete="off"
            maxlength={100}
            placeholder={suggestion()}
          />
        </Field>
      </form>
    </Dialog>
  );
}

type TurnDialog = Component<{ messageId: string; onClose: () => void }>;

type TurnExtension = { label: () => string; icon: IconNode } & (
  { dialog: TurnDialog } | { run(messageId: string): void }
);

/** What other features offer in the menu of an assistant's turn. */
const turnExtensions: TurnExtension[] = [
  {
    label: () => t`Run with changes`,
    icon: RotateCcw,
    dialog: onDemand(() => import("../inspector/run-again-dialog.tsx")),
  },
  { label: () => t`Edit this request and send`, icon: Braces, run: editRequest },
  {
    label: () => t`Edit the reply`,
    icon: PencilLine,
    dialog: onDemand(() => import("../inspector/edit-reply-dialog.tsx")),
  },
  {
    label: () => t`Edit the result`,
    icon: FilePenLine,
    dialog: onDemand(() => import("../inspector/edit-result-dialog.tsx")),
  },
  {
    label: () => t`Compare from here`,
    icon: Columns2,
    run(messageId) {
      setReplayedId(messageId);
      setMainView("compare");
    },
  },
  {
    label: () => t`Save as test case`,
    icon: FlaskConical,
    dialog: onDemand(() => import("../evals/save-case-dialog.tsx")),
  },
];
