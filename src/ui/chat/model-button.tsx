import { ChevronDown } from "lucide";
import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";
import { settings } from "../state/conversation.ts";
import { openModelDialog } from "../state/layout.ts";
import { modelName, modelPlace } from "./names.ts";

/** In the chat's header, or on a phone in the message box, which leaves the header one row. */
export function ChatModelButton() {
  return (
    <Button
      class="model-button"
      variant="ghost"
      title={t`Choose a model`}
      aria-haspopup="dialog"
      onClick={() => openModelDialog()}
    >
      <Show when={settings().model} fallback={<span class="truncate">{t`No model yet`}</span>}>
        {(model) => (
          <span class="model-names">
            <span class="truncate">{modelName(model())}</span>{" "}
            <span class="muted small">{modelPlace(model())}</span>
          </span>
        )}
      </Show>
      <Icon icon={ChevronDown} size={13} />
    </Button>
  );
}
