import { CircleAlert, X } from "lucide";
import { For } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "./button.tsx";
import { Icon } from "./icon.tsx";
import { dismissToast, toasts } from "./toast.ts";

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      <For each={toasts()}>
        {(toast) => (
          <div class="toast row" role={toast.failed ? "alert" : "status"}>
            {toast.failed && <Icon icon={CircleAlert} />}
            <p class="grow">{toast.message}</p>
            {toast.action && (
              <Button
                small
                onClick={() => {
                  dismissToast(toast);
                  toast.action?.run();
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
