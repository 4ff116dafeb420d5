import { CircleAlert, X } from "lucide";
import { createSignal, createUniqueId, For, onSettled } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { dismissToast, toasts } from "./toast.ts";

const [dialogs, setDialogs] = createSignal<string[]>([], { ownedWrite: true });

/** The page has one and so has each dialog, which would cover the page's. Only the topmost shows anything. */
export function Toasts(props: { inDialog?: boolean }) {
  const id = createUniqueId();
  onSettled(() => {
    if (props.inDialog) setDialogs((ids) => [...ids, id]);
    return () => setDialogs((ids) => ids.filter((other) => other !== id));
  });
  const isTopmost = () => dialogs().at(-1) === (props.inDialog ? id : undefined);
  return (
    <div class="toasts" aria-live="polite">
      <For each={isTopmost() ? toasts().toReversed() : []}>
        {(toast) => (
          <div class="toast row" role={toast.failed ? "alert" : "status"}>
            {toast.failed && <Icon icon={CircleAlert} />}
            <p class="grow">{toast.message}</p>
            {toast.action && (
              <Button
                small
                onClick={() => {
                  dismissToast(toast);
                  return toast.action?.run();
                }}
              >
                {toast.action.label}
              </Button>
            )}
            <IconButton small icon={X} label={t`Dismiss`} onClick={() => dismissToast(toast)} />
          </div>
        )}
      </For>
    </div>
  );
}
