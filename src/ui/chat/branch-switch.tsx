import { ChevronLeft, ChevronRight } from "lucide";
import { createEffect, For, Show } from "solid-js";
import type { Message } from "../../agent/message.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { isRunning, siblings } from "../state/conversation.ts";
import { revealed, switchTo } from "../state/revealed.ts";
import { holdPlace } from "./hold-place.ts";
import { resultOf } from "./rows.ts";

/** Moves between a message of any role and its alternatives, if it has any. It stays where it is on the screen. */
export function BranchSwitch(props: { messageId: string }) {
  let element: HTMLSpanElement | undefined;
  const ids = () => siblings()[props.messageId] ?? [];
  const index = () => ids().indexOf(props.messageId);
  const cannotMove = (step: number) => isRunning() || ids()[index() + step] === undefined;

  async function move(step: number) {
    const id = ids()[index() + step];
    if (id !== undefined && element) await switchTo(id, { top: element.getBoundingClientRect().top, step });
  }

  // The control that was pressed went with its message, and this one takes its place and the focus.
  createEffect(
    () => (revealed()?.messageId === props.messageId ? revealed()?.from : undefined),
    (from) => {
      const control = element;
      if (!from || !control) return undefined;
      [...control.querySelectorAll<HTMLElement>("button:enabled")]
        .at(from.step < 0 ? 0 : -1)
        ?.focus({ preventScroll: true });
      return holdPlace(
        control,
        (scroller) => (scroller.scrollTop += control.getBoundingClientRect().top - from.top),
      );
    },
  );

  return (
    <Show when={ids().length > 1}>
      <span ref={element} class="branch-switch hint">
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

/** A result has no heading of its own for the switch to stand in. */
export function ResultSwitches(props: { results: Message[] }) {
  return (
    <For each={props.results.filter(({ id }) => siblings()[id])} keyed={(result) => result.id}>
      {(result) => (
        <div class="row hint">
          <span class="truncate">{t`The result of ${resultOf(result())?.toolName ?? ""}`}</span>
          <BranchSwitch messageId={result().id} />
        </div>
      )}
    </For>
  );
}
