import { ChevronsDown } from "lucide";
import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { following, isRunning } from "../state/conversation.ts";
import { switchTo } from "../state/revealed.ts";

/** Says so when the open branch ends before its messages do, as after a return to a point. */
export function FollowingMessages() {
  return (
    <Show when={!isRunning() && following()}>
      {(next) => (
        <div class="marker row hint" data-tone="accent">
          <span>{t`Messages after this point: ${formatCount(next().count)}`}</span>
          <Button small icon={ChevronsDown} onClick={() => switchTo(next().firstId)}>{t`Show them`}</Button>
        </div>
      )}
    </Show>
  );
}
