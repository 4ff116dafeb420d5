import type { JSX } from "@solidjs/web";
import { GitBranch } from "lucide";
import { type Accessor, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Editables, Place } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Answer } from "../kit/answer.tsx";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { DiscardButton } from "../kit/discard-button.tsx";
import { type Draft } from "../kit/draft.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { createQuery } from "../kit/query.ts";
import { placeOf } from "./navigation.ts";

/** The frame of every edit that makes a branch. If the run cannot start, what was typed is still there. */
export function BranchDialog(props: {
  title: string;
  messageId: string;
  /** The draft that is on show. It is discarded once the run has started. */
  draft: (turn: Editables) => Pick<Draft<unknown>, "value" | "discard">;
  onRun: (place: Place, turn: Editables) => Promise<void>;
  onClose: () => void;
  children: (turn: Accessor<Editables>) => JSX.Element;
}) {
  const turn = createQuery(() => placeOf(props.messageId), worker.inspector.editables, { quiet: true });
  const starting = createAction();

  function start() {
    const editables = turn();
    if (!editables) return;
    // Once the branch is made, the turn that these belong to is gone from the page.
    const { onRun, onClose } = props;
    const draft = props.draft(editables);
    starting.run(onRun(placeOf(props.messageId), editables).then(draft.discard).then(onClose));
  }

  return (
    <Dialog
      wide
      title={props.title}
      onClose={props.onClose}
      footer={
        <>
          <p class="hint grow">{t`This makes a branch. The original stays.`}</p>
          <Show when={turn()}>{(shown) => <DiscardButton draft={props.draft(shown())} />}</Show>
          <Button
            variant="primary"
            icon={GitBranch}
            busy={starting.busy()}
            disabled={!turn()}
            onClick={start}
          >
            {t`Run from here`}
          </Button>
        </>
      }
    >
      <Answer to={turn}>{props.children}</Answer>
      <FailureView failure={starting.failure()} />
    </Dialog>
  );
}
