import { createMemo, For } from "solid-js";
import type { ApprovalRequest } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { formatCount } from "../kit/format.ts";
import { createPaging } from "../kit/paging.tsx";
import { type DiffRow, diffRows } from "./diff-rows.ts";

const ROWS_PER_STEP = 400;
const SIGNS = { added: "+", removed: "−", same: "", gap: "⋯" };

export default function FileDiff(props: { change: NonNullable<ApprovalRequest["change"]> }) {
  const rows = createMemo(() => diffRows(props.change.before ?? "", props.change.after));
  const count = (kind: DiffRow["kind"]) => formatCount(rows().filter((row) => row.kind === kind).length);
  const page = createPaging(rows, ROWS_PER_STEP, (left) => t`Show more lines (${formatCount(left)})`);
  return (
    <div class="file-diff boxed">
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
        <For each={page.rows()} fallback={<p class="hint">{t`No line changes.`}</p>}>
          {(row) => (
            <div data-kind={row.kind}>
              <span aria-hidden="true">{row.line}</span>
              <span>{SIGNS[row.kind]}</span>
              <span class="prewrap">{row.text}</span>
            </div>
          )}
        </For>
        <page.More />
      </div>
    </div>
  );
}
