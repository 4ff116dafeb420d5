import { CircleAlert, X } from "lucide";
import { createSignal, createUniqueId, For, onSettled } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { dismissToast, toasts } from "./toast.ts";

const [places, setPlaces] = createSignal<string[]>([], { ownedWrite: true });

/** The page has one and so has each dialog, which would cover the page's. Only the latest shows anything. */
export function Toasts() {
  const id = createUniqueId();
  onSettled(() => {
    setPlaces((ids) => [...ids, id]);
    return () => setPlaces((ids) => ids.filter((other) => other !== id));
  });
  return (
    <div class="toasts" aria-live="polite">
      <For each={places().at(-1) === id ? toasts().toReversed() : []}>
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
