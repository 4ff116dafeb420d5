import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { laterCount, loadLater } from "../state/conversation.ts";

/** Stands for the rest of a long branch, when the chat shows a stretch from its middle. */
export function LaterMessages() {
  return (
    <div class="later-messages">
      <Button small onClick={loadLater}>{t`Show later (${formatCount(laterCount())} more)`}</Button>
    </div>
  );
}
