import { createMemo, createSignal, For, Show } from "solid-js";
import type { ApprovalRequest } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { type DiffRow, diffRows } from "./diff-rows.ts";

const ROWS_PER_STEP = 400;
const SIGNS = { added: "+", removed: "−", same: "", gap: "⋯" };

export default function FileDiff(props: { change: NonNullable<ApprovalRequest["change"]> }) {
  const rows = createMemo(() => diffRows(props.change.before ?? "", props.change.after));
  const count = (kind: DiffRow["kind"]) => formatCount(rows().filter((row) => row.kind === kind).length);
  const [limit, setLimit] = createSignal(ROWS_PER_STEP);
  return (
    <div class="file-diff">
      <div class="file-diff-head row">
        <code class="grow prewrap">{props.change.path}</code>
        {props.change.before === undefined && <Badge>{t`New file`}</Badge>}
        <Badge tone="success">+{count("added")}</Badge>
        <Badge tone="danger">−{count("removed")}</Badge>
      </div>
      <div
        class="file-diff-rows mono"
        role="group"
        aria-label={t`Changes to ${props.change.path}`}
        tabindex="0"
      >
        <For each={rows().slice(0, limit())} fallback={<p class="hint">{t`No line changes.`}</p>}>
          {(row) => (
            <div data-kind={row.kind}>
              <span aria-hidden="true">{row.line}</span>
              <span>{SIGNS[row.kind]}</span>
              <span class="prewrap">{row.text}</span>
            </div>
          )}
        </For>
        <Show when={rows().length > limit()}>
          <Button small onClick={() => setLimit(limit() + ROWS_PER_STEP)}>
            {t`Show more lines (${formatCount(rows().length - limit())})`}
          </Button>
        </Show>
      </div>
    </div>
  );
}
