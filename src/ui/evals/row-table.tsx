import { X } from "lucide";
import { createMemo, For, Show, untrack } from "solid-js";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { CaseRow } from "../../evals/case-rows.ts";
import { toolKey, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Badge } from "../kit/badge.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { createPaging } from "../kit/paging.tsx";
import { toastWithUndo } from "../kit/toast.ts";
import { clearRows, progressOf, rowsOf } from "./new-rows.ts";
import type { NewRow } from "./read-questions.ts";
import { refresh } from "./state.ts";

const isReady = (row: NewRow): row is CaseRow => row.tool !== undefined && row.question.trim() !== "";

export function RowTable(props: { suiteId: string; tools: ToolDefinition[]; onDone: () => void }) {
  const id = untrack(() => props.suiteId);
  const draft = rowsOf(id);
  const all = createMemo(() => draft.value() ?? []);
  const ready = createMemo(() => all().filter(isReady));
  const keys = createMemo(() => props.tools.map(toolKey));
  const { rows, More } = createPaging(all);
  const action = createAction();
  const change = (index: number, changes: Partial<NewRow>) =>
    draft.set(all().with(index, { ...all()[index]!, ...changes }));

  /** Rows that lack their tool stay. */
  async function add() {
    const left = all().filter((row) => !isReady(row));
    const { onDone } = props;
    await worker.evals.addRows(id, ready());
    refresh();
    if (left.length > 0) return draft.set(left);
    onDone();
    await clearRows(id);
  }

  function discard() {
    const before = all();
    toastWithUndo(t`Discarded the new cases.`, async () => draft.set([...before, ...(draft.value() ?? [])]));
    return clearRows(id);
  }

  return (
    <>
      <table class="row-table" inert={action.busy()}>
        <thead>
          <tr>
            <th>{t`Question`}</th>
            <th>{t`Expected tool`}</th>
            <th>
              <span class="sr-only">{t`Actions`}</span>
            </th>
          </tr>
        </thead>
        <tbody>
          <For each={rows()} keyed={false}>
            {(row, index) => (
              <tr>
                <td>
                  <div class="row">
                    <textarea
                      class="grow"
                      rows="1"
                      dir="auto"
                      aria-label={t`Question ${index + 1}`}
                      value={row().question}
                      onInput={(event) => change(index, { question: event.currentTarget.value })}
                    />
                    <Show when={row().tool !== null && row().forbidden !== row().tool && row().forbidden}>
                      {(rival) => <Badge title={t`Forbidden tools`}>{t`not ${rival()}`}</Badge>}
                    </Show>
                  </div>
                </td>
                <td>
                  <ToolSelect
                    label={t`Tool of question ${index + 1}`}
                    keys={keys()}
                    row={row()}
                    onChange={(tool) => change(index, { tool })}
                  />
                </td>
                <td>
                  <IconButton
                    small
                    repeats
                    icon={X}
                    label={t`Drop question ${index + 1}`}
                    onClick={() => draft.set(all().toSpliced(index, 1))}
                  />
                </td>
              </tr>
            )}
          </For>
        </tbody>
      </table>
      <More />
      <FailureView failure={action.failure()} />
      <div class="row wrap">
        <Button
          variant="primary"
          busy={action.busy()}
          disabled={ready().length === 0 || progressOf(id) !== undefined}
          onClick={() => action.run(add())}
        >
          {ready().length === 1 ? t`Add 1 case` : t`Add ${ready().length} cases`}
        </Button>
        <Button
          variant="ghost"
          disabled={progressOf(id) !== undefined}
          onClick={discard}
        >{t`Discard all`}</Button>
        <Show when={ready().length < all().length}>
          <p class="hint">{t`Rows that still lack a tool or a question: ${all().length - ready().length}`}</p>
        </Show>
      </div>
    </>
  );
}

/** A native list, so that Tab and the first letters of a name are all that a row takes. */
function ToolSelect(props: {
  label: string;
  keys: string[];
  row: NewRow;
  onChange: (tool: string | null) => void;
}) {
  return (
    <select
      class="mono"
      aria-label={props.label}
      aria-invalid={props.row.tool === undefined && props.row.unknown ? "true" : undefined}
      onChange={(event) => props.onChange(event.currentTarget.value || null)}
    >
      <option value="" disabled hidden selected={props.row.tool === undefined}>
        {props.row.unknown ? t`No tool ${props.row.unknown}: choose` : t`Choose…`}
      </option>
      <option value="" selected={props.row.tool === null}>{t`No call`}</option>
      <For each={[...new Set([...props.keys, ...(props.row.tool ? [props.row.tool] : [])])]}>
        {(key) => (
          <option value={key} selected={key === props.row.tool}>
            {key}
          </option>
        )}
      </For>
    </select>
  );
}
