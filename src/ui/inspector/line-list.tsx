import { createEffect, createMemo, createSignal, For, Show } from "solid-js";
import type { ResponseLine } from "../../analysis/response-lines.ts";
import type { ResponseView } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { formatDuration } from "../kit/format.ts";
import { roveFocus } from "../kit/roving-focus.ts";
import { meaningLabel } from "./labels.ts";
import "./line-list.css";

const ROW_HEIGHT = 42;
/** The window moves in steps, and starts a step before what is in sight. */
const STEP = 20;
export const WINDOW = 4 * STEP;
const MOST_DRAWN = 400;

/** Every chunk begins with the same ids. That is the part to give way when a line does not fit. */
const PAYLOAD = [
  /"usage"\s*:\s*\{/,
  /"error"\s*:\s*[{"]/,
  /"\w+_reason"\s*:\s*"\w/,
  /"(?:delta|message|item|content_block)"\s*:/,
];

/** A response's lines. Only a window of them is on the page, however many there are. */
export function LineList(props: {
  page: ResponseView;
  /** Names the list. Another list starts at its top. */
  identity: string;
  onWindow: (from: number) => void;
}) {
  const [chosen, setChosen] = createSignal<ResponseLine>();
  const identity = createMemo(() => props.identity);
  let list!: HTMLDivElement;

  const reportWindow = () =>
    props.onWindow(Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT / STEP) - 1) * STEP);
  createEffect(identity, () => {
    list.scrollTop = 0;
    setChosen(undefined);
    reportWindow();
  });

  return (
    <>
      <div
        ref={list}
        class="line-list boxed"
        role="listbox"
        aria-label={t`Lines of the response`}
        tabindex="0"
        hidden={props.page.matchCount === 0}
        onScroll={reportWindow}
        onKeyDown={(event) => {
          // Home and End scroll the whole list, of which only a window is there to take the focus.
          if (event.key.startsWith("Arrow")) roveFocus(event, "vertical");
        }}
      >
        <div
          style={{
            height: `${props.page.matchCount * ROW_HEIGHT}px`,
            "padding-top": `${Math.min(props.page.from, props.page.matchCount) * ROW_HEIGHT}px`,
          }}
        >
          <For each={props.page.lines} keyed={(line) => line.number}>
            {(line) => (
              <Row
                line={line()}
                chosen={chosen()?.number === line().number}
                onChoose={() => setChosen(chosen()?.number === line().number ? undefined : line())}
              />
            )}
          </For>
        </div>
      </div>
      <Show
        when={chosen()}
        fallback={
          <p class="hint">
            {props.page.lineCount > 0 ? t`Choose a line to see all of it.` : t`Nothing has arrived.`}
          </p>
        }
      >
        {(line) => (
          <div class="stack tight">
            <span class="eyebrow">{t`Line ${line().number}`}</span>
            <CodeBlock text={line().raw} wrap />
          </div>
        )}
      </Show>
    </>
  );
}

const inOneLine = (text: string) => text.slice(0, MOST_DRAWN).replaceAll("\n", "↵");

function Row(props: { line: ResponseLine; chosen: boolean; onChoose: () => void }) {
  const seam = createMemo(() => {
    const { raw, meanings } = props.line;
    const streamed = meanings.some(({ kind }) => ["text", "reasoning", "call", "arguments"].includes(kind));
    return (
      (streamed ? PAYLOAD.slice(-1) : PAYLOAD).map((mark) => raw.search(mark)).find((at) => at >= 0) ?? 0
    );
  });
  return (
    <button
      type="button"
      class="line-row mono"
      role="option"
      tabindex="-1"
      style={{ height: `${ROW_HEIGHT}px` }}
      aria-selected={props.chosen ? "true" : "false"}
      onClick={() => props.onChoose()}
    >
      <span class="line-time muted">
        {props.line.at === undefined ? props.line.number : formatDuration(props.line.at)}
      </span>
      <span class="line-raw muted">
        <span>{inOneLine(props.line.raw.slice(0, seam()))}</span>
        <span>{inOneLine(props.line.raw.slice(seam()))}</span>
      </span>
      <span class="line-parsed">
        <For
          each={props.line.meanings}
          keyed={false}
          fallback={<span class="muted">{/^event: ?(.*)/.exec(props.line.raw)?.[1] ?? "–"}</span>}
        >
          {(meaning) => (
            <span data-meaning={meaning().kind}>
              <span class="meaning-kind">{meaningLabel(meaning().kind)}</span>
              {inOneLine(meaning().text)}
            </span>
          )}
        </For>
      </span>
    </button>
  );
}
