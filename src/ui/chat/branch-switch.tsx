import { ChevronLeft, ChevronRight } from "lucide";
import { Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { conversationId, isRunning, siblings } from "../state/conversation.ts";

/** Moves between a message and its alternatives, if it has any. */
export function BranchSwitch(props: { messageId: string }) {
  const ids = () => siblings()[props.messageId] ?? [];
  const index = () => ids().indexOf(props.messageId);
  const cannotMove = (step: number) => isRunning() || ids()[index() + step] === undefined;

  async function move(step: number) {
    const id = ids()[index() + step];
    if (id === undefined) return;
    await worker.conversations.switchBranch(conversationId(), id);
    // This control was removed with its message, so the focus moves to the one on the new branch.
    const buttons = document.querySelectorAll<HTMLElement>(
      `[data-branch="${CSS.escape(id)}"] button:enabled`,
    );
    [...buttons].at(step < 0 ? 0 : -1)?.focus({ preventScroll: true });
  }

  return (
    <Show when={ids().length > 1}>
      <span class="branch-switch hint" data-branch={props.messageId}>
        <IconButton
          small
          repeats
          icon={ChevronLeft}
          label={t`Previous branch`}
          disabled={cannotMove(-1)}
          onClick={() => move(-1)}
        />
        <span class="numeric">
          {index() + 1}/{ids().length}
        </span>
        <IconButton
          small
          repeats
          icon={ChevronRight}
          label={t`Next branch`}
          disabled={cannotMove(1)}
          onClick={() => move(1)}
        />
      </span>
    </Show>
  );
}
