import { Bookmark } from "lucide";
import { For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { BranchStretch } from "../../worker/conversations/branch-map.ts";
import { t } from "../i18n/index.ts";
import { Dialog } from "../kit/dialog.tsx";
import { formatCount } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { createPaging } from "../kit/paging.tsx";
import { createQuery } from "../kit/query.ts";
import { conversation, isRunning } from "../state/conversation.ts";
import { setPageDialog } from "../state/layout.ts";
import { showMessage } from "../state/navigate.ts";
import "./branch-map.css";

/** Deeper side ways are drawn at this depth, or their text would have no room. */
const DEEPEST = 10;

const ROLES: Record<BranchStretch["role"], () => string> = {
  user: () => t`You`,
  assistant: () => t`Assistant`,
  tool: () => t`Result`,
};

export default function BranchMap() {
  const close = () => setPageDialog(undefined);
  const stretches = createQuery(conversation, ({ id }) => worker.conversations.branchMap(id));
  const paging = createPaging(() => stretches() ?? [], 200);
  return (
    <Dialog wide title={t`Branches`} onClose={close}>
      <p class="hint">
        {isRunning()
          ? t`Another branch can be opened once the run has ended.`
          : t`Each line is a stretch between two forks. The open branch is marked.`}
      </p>
      <ol class="branch-map plain-list">
        <For each={paging.rows()} keyed={(stretch) => stretch.firstId}>
          {(stretch) => (
            <li style={{ "--depth": Math.min(stretch().depth, DEEPEST) }}>
              <button
                type="button"
                class="row"
                data-role={stretch().role}
                aria-current={stretch().isOpen ? "true" : undefined}
                disabled={isRunning() && !stretch().isOpen}
                onClick={() => {
                  showMessage(stretch().firstId);
                  close();
                }}
              >
                <span class="branch-role">{ROLES[stretch().role]()}</span>
                <span class="grow truncate">
                  {stretch().start}
                  <Show when={stretch().end}>{(end) => <span class="muted"> … {end()}</span>}</Show>
                </span>
                <Show when={stretch().points.length > 0}>
                  <span class="branch-points row small">
                    <Icon icon={Bookmark} size={13} />
                    <span class="truncate">{stretch().points.join(", ")}</span>
                  </span>
                </Show>
                <span class="branch-length hint numeric">{t`Messages: ${formatCount(stretch().length)}`}</span>
              </button>
            </li>
          )}
        </For>
      </ol>
      <paging.More />
    </Dialog>
  );
}
