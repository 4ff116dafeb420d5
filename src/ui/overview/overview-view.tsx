import { PanelRight, Rows3 } from "lucide";
import { createMemo, createSignal, For, onSettled, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { OverviewUpdate, TurnRow } from "../../worker/overview/views.ts";
import { BranchMapButton } from "../chat/branch-map-button.tsx";
import { t } from "../i18n/index.ts";
import { showExchange, showFindings } from "../inspector/navigation.ts";
import { Answer } from "../kit/answer.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Empty } from "../kit/empty.tsx";
import { createQuery } from "../kit/query.ts";
import { Toggle } from "../kit/toggle.tsx";
import { pendingRecords } from "../state/activity.ts";
import { conversationId, messages, settings } from "../state/conversation.ts";
import {
  coveredByDrawer,
  selectedTurnId,
  selectTurn,
  setMainView,
  showsPanel,
  sidePanel,
  togglePanel,
} from "../state/layout.ts";
import { callCounts, filterRows, nextProblem } from "./rows.ts";
import { RunFindings } from "./run-findings.tsx";
import { TotalsBar } from "./totals-bar.tsx";
import { focusTable, TurnTable } from "./turn-table.tsx";
import "./overview.css";

const TYPING_PAUSE_MS = 100;

/** They outlive the view, so that a look at the chat loses nothing. */
const [filters, setFilters] = createSignal({ id: "", text: "", problemsOnly: false, tool: "" });

/** Every turn of the open branch, a row each. */
export default function OverviewView() {
  return (
    <Show when={conversationId()} keyed>
      {(id) => <Overview id={id} />}
    </Show>
  );
}

function Overview(props: { id: string }) {
  let held: OverviewUpdate | undefined;
  const overview = createQuery(
    () => ({ id: props.id, after: [messages(), settings().prices] }),
    async ({ id }) => {
      const known = held;
      const update = await worker.overview.rows(
        id,
        known && { edition: known.edition, count: known.rows.length },
      );
      return (held = { ...update, rows: [...(known?.rows.slice(0, update.from) ?? []), ...update.rows] });
    },
    { quiet: true },
  );
  return (
    <Answer to={overview}>
      {(shown) => (
        <div class="overview">
          <Show when={pendingRecords().some((record) => record.conversationId === props.id)}>
            <Callout tone="warning">{t`The run is waiting for you in the chat.`}</Callout>
          </Show>
          <Show when={shown().rows.length > 0} fallback={<NoTurns />}>
            <Turns id={props.id} overview={shown()} />
          </Show>
        </div>
      )}
    </Answer>
  );
}

function NoTurns() {
  return (
    <Empty
      icon={Rows3}
      title={t`No turns yet`}
      text={t`Send a message, or import another agent's log. Each turn gets a row here.`}
    >
      <Button onClick={() => setMainView("chat")}>{t`Write a message`}</Button>
    </Empty>
  );
}

function inspect(row: TurnRow): void {
  const hasFindings = row.isProblem && (row.findings.length > 0 || row.outcome === "request-failed");
  (hasFindings ? showFindings : showExchange)(row.messageId);
}

function Turns(props: { id: string; overview: OverviewUpdate }) {
  let textBox!: HTMLInputElement;
  const noFilter = () => ({ id: props.id, text: "", problemsOnly: false, tool: "" });
  const filter = createMemo(() => (filters().id === props.id ? filters() : noFilter()));
  const change = (fields: Partial<ReturnType<typeof filter>>) => setFilters({ ...filter(), ...fields });

  const all = createMemo(() => props.overview.rows);
  const tools = createMemo(() => callCounts(all()));
  const text = createMemo(() => filter().text.trim());
  const matches = createQuery(
    () => ({ id: props.id, text: text(), after: text() && all() }),
    async ({ id, text }) => (text ? new Set(await worker.overview.matching(id, text)) : undefined),
    { pauseMs: TYPING_PAUSE_MS },
  );
  const rows = createMemo(() =>
    filterRows(all(), {
      matches: text() ? matches() : undefined,
      problemsOnly: filter().problemsOnly,
      // On another branch the tool may not have been called.
      tool: tools().find(([tool]) => tool === filter().tool)?.[0],
    }),
  );

  function stepToProblem(step: 1 | -1): void {
    const from = all().find(({ messageId }) => messageId === selectedTurnId())?.number;
    const row = nextProblem(rows(), from, step);
    // A drawer would cover the row that it is about.
    if (row && sidePanel.isDrawer()) selectTurn(row.messageId);
    else if (row) inspect(row);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const inField =
      event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea");
    const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (taken || inField || coveredByDrawer() || document.querySelector("dialog:modal")) return;
    if (event.key === "/") textBox.focus();
    else if (event.key.toLowerCase() === "n") stepToProblem(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  }
  onSettled(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  return (
    <>
      <div class="overview-tools row wrap">
        <input
          ref={textBox}
          type="search"
          aria-label={t`Filter the turns`}
          aria-keyshortcuts="/"
          placeholder={t`Filter the turns`}
          autocomplete="off"
          value={filter().text}
          onInput={(event) => change({ text: event.currentTarget.value })}
          onKeyDown={(event) => event.key === "ArrowDown" && !event.isComposing && focusTable()}
        />
        <select
          aria-label={t`Turns that call a tool`}
          onChange={(event) => change({ tool: event.currentTarget.value })}
        >
          <option value="">{t`Any tool`}</option>
          <For each={tools()} keyed={([tool]) => tool}>
            {(entry) => (
              <option value={entry()[0]} selected={entry()[0] === filter().tool}>
                {entry()[0]} ({entry()[1]})
              </option>
            )}
          </For>
        </select>
        <Toggle
          label={t`Problems only`}
          checked={filter().problemsOnly}
          onChange={(problemsOnly) => change({ problemsOnly })}
        />
        <div class="row at-end">
          <Button
            repeats
            aria-keyshortcuts="N"
            disabled={!rows().some(({ isProblem }) => isProblem)}
            onClick={() => stepToProblem(1)}
          >
            {t`Next problem`}
            <kbd aria-hidden="true">N</kbd>
          </Button>
          <BranchMapButton />
          <IconButton
            icon={PanelRight}
            label={t`Side panel`}
            aria-expanded={showsPanel() ? "true" : "false"}
            onClick={togglePanel}
          />
        </div>
      </div>
      <RunFindings rows={all()} unusedTools={props.overview.unusedTools} onInspect={showFindings} />
      <TurnTable rows={rows()} onInspect={inspect} />
      <Show when={rows().length === 0}>
        <div class="overview-no-match row hint" role="status">
          {t`No turn matches.`}
          <Button small onClick={() => setFilters(noFilter())}>{t`Show all turns`}</Button>
        </div>
      </Show>
      <TotalsBar rows={rows()} count={all().length} />
    </>
  );
}
