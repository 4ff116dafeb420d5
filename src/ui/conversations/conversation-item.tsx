import { CircleAlert, CopyPlus, Ellipsis, Pencil, Pin, PinOff, Trash2 } from "lucide";
import { createSignal, Match, onSettled, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { ConversationSummary } from "../../worker/conversations/view.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Icon, Spinner } from "../kit/icon.tsx";
import { isComposing } from "../kit/is-composing.ts";
import { Menu, type MenuItem } from "../kit/menu.tsx";
import { reportFailure, toastWithUndo } from "../kit/toast.ts";
import { pendingRecords, runningIds } from "../state/activity.ts";
import { conversationId } from "../state/conversation.ts";
import { mainView } from "../state/layout.ts";
import { showConversation, showMessage } from "../state/navigate.ts";

const ROLES = { "sub-agent": () => t`Sub-agent`, "side-request": () => t`Side request` };

export function ConversationItem(props: { item: ConversationSummary; failed: boolean }) {
  const [renaming, setRenaming] = createSignal(false);
  const title = () => props.item.title || t`Untitled`;
  const isOpen = () => props.item.id === conversationId() && ["chat", "overview"].includes(mainView());
  const update = (change: { title?: string; pinned?: boolean }) =>
    void worker.conversations.update(props.item.id, change).catch(reportFailure);
  let link!: HTMLAnchorElement;

  async function remove() {
    const { id } = props.item;
    const [name, wasOpen] = [title(), isOpen()];
    await worker.conversations.remove(id);
    toastWithUndo(t`Deleted “${name}”.`, () =>
      worker.conversations.restore(id).then(() => wasOpen && showConversation(id)),
    );
  }

  const actions = (): MenuItem[] => [
    { label: t`Rename`, icon: Pencil, onSelect: () => setRenaming(true) },
    props.item.pinned
      ? { label: t`Unpin`, icon: PinOff, onSelect: () => update({ pinned: undefined }) }
      : { label: t`Pin`, icon: Pin, onSelect: () => update({ pinned: true }) },
    {
      label: t`Duplicate`,
      icon: CopyPlus,
      onSelect: () =>
        worker.conversations.duplicate(props.item.id, { title: t`${title()} (copy)` }).then(showConversation),
    },
    {
      label: t`Delete`,
      icon: Trash2,
      danger: true,
      separated: true,
      onSelect: remove,
    },
  ];

  return (
    <li class={["conversation-item", { open: isOpen() }]}>
      <a
        ref={link}
        href={`?conversation=${encodeURIComponent(props.item.id)}`}
        title={title()}
        aria-current={isOpen() ? "page" : undefined}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          const { id, hit } = props.item;
          if (hit) showMessage(hit.messageId, { id, words: hit.words });
          else showConversation(id);
        }}
      >
        <span class="row">
          <span class="grow truncate">{title()}</span>
          <Switch>
            <Match when={pendingRecords().some((record) => record.conversationId === props.item.id)}>
              <Badge tone="warning">{t`Waiting`}</Badge>
            </Match>
            <Match when={!isOpen() && runningIds().includes(props.item.id)}>
              <Spinner size={13} />
              <span class="sr-only">{t`Running`}</span>
            </Match>
          </Switch>
        </span>
        {props.item.role && <span class="conversation-role">{ROLES[props.item.role]()}</span>}
        {props.item.hit && <span class="conversation-excerpt hint">{props.item.hit.excerpt}</span>}
      </a>
      <Show when={props.failed}>
        <span
          class="conversation-failed"
          role="img"
          aria-label={t`Has a failed turn`}
          title={t`Has a failed turn`}
        >
          <Icon icon={CircleAlert} size={13} />
        </span>
      </Show>
      <Menu small iconOnly icon={Ellipsis} label={t`Options`} items={actions()} />
      <Show when={renaming()}>
        <TitleInput
          title={props.item.title}
          onDone={(typed) => {
            if (typed && typed !== props.item.title) update({ title: typed });
            setRenaming(false);
          }}
          onLeave={() => link.focus()}
        />
      </Show>
    </li>
  );
}

/** Losing the focus is what ends the renaming, so Enter and Escape only hand the focus on. */
function TitleInput(props: { title: string; onDone: (title: string) => void; onLeave: () => void }) {
  let input!: HTMLInputElement;
  onSettled(() => {
    input.focus();
    input.select();
  });
  return (
    <input
      ref={input}
      aria-label={t`Title`}
      maxlength={200}
      defaultValue={props.title}
      onBlur={() => props.onDone(input.value.trim())}
      onKeyDown={(event) => {
        if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
        event.preventDefault();
        if (event.key === "Escape") input.value = "";
        props.onLeave();
      }}
    />
  );
}
