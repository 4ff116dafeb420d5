import { For, Show } from "solid-js";
import type { CatalogChanges } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { ChangeList } from "../inspector/change-list.tsx";
import { Answer } from "../kit/answer.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatDateTime } from "../kit/format.ts";
import { createPaging } from "../kit/paging.tsx";
import type { Query } from "../kit/query.ts";

export function ChangesTab(props: { changes: Query<CatalogChanges | undefined> }) {
  return (
    <Answer
      to={props.changes}
      otherwise={<p class="hint">{t`Changes are tracked from the first connection on.`}</p>}
    >
      {(history) => (
        <div class="stack">
          <Show when={history().revisions.length === 0}>
            <p class="hint">{t`Nothing has changed since the first connection, on ${formatDateTime(history().firstReadAt)}. Edit the server and restart it, and the difference appears here.`}</p>
          </Show>
          <For each={history().revisions} keyed={({ at }) => at}>
            {(revision, index) => <Revision revision={revision()} open={index() === 0} />}
          </For>
        </div>
      )}
    </Answer>
  );
}

function Revision(props: { revision: CatalogChanges["revisions"][number]; open: boolean }) {
  const page = createPaging(() => props.revision.changes);
  const count = (kind: string) => props.revision.changes.filter((change) => change.kind === kind).length;
  return (
    <Disclosure
      open={props.open}
      summary={
        <span class="server-revision row wrap">
          <strong>{t`${count("added")} added, ${count("removed")} removed, ${count("changed")} changed`}</strong>
          <span class="muted">{t`Seen on ${formatDateTime(props.revision.at)}, against the lists of ${formatDateTime(props.revision.since)}`}</span>
        </span>
      }
    >
      <div class="server-changes stack snug">
        <ChangeList changes={page.rows()} />
        <page.More />
      </div>
    </Disclosure>
  );
}
