import { createSignal, Show } from "solid-js";
import { PendingCard } from "../chat/pending-card.tsx";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { pendingRecords } from "../state/activity.ts";

/** A request for the user that belongs to no conversation. Closing it only puts it aside, as it still waits. */
export default function UnplacedPending(props: { id: string }) {
  const [open, setOpen] = createSignal(true);
  return (
    <Show
      when={open()}
      fallback={<Button variant="primary" onClick={() => setOpen(true)}>{t`Waiting for you`}</Button>}
    >
      <Dialog title={t`Waiting for you`} onClose={() => setOpen(false)}>
        <Show when={pendingRecords().find(({ id }) => id === props.id)}>
          {(pending) => <PendingCard pending={pending()} />}
        </Show>
      </Dialog>
    </Show>
  );
}
