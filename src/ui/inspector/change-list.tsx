import { For, Show } from "solid-js";
import type { Change } from "../../analysis/request-diff.ts";
import type { DiffLine } from "../../analysis/text-diff.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { LongText } from "../kit/long-text.tsx";
import "./change-list.css";

const TONES = { added: "success", removed: "danger", changed: "warning" } as const;
const MOST_UNFOLDED = 8;

/** What was added, removed and changed, as between two requests. */
export function ChangeList(props: { changes: (Omit<Change, "part"> & Partial<Change>)[] }) {
  const verb = (kind: Change["kind"]) =>
    ({ added: t`added`, removed: t`removed`, changed: t`changed` })[kind];
  return (
    <For each={props.changes} keyed={false}>
      {(change, index) => (
        <Disclosure
          open={index < MOST_UNFOLDED}
          summary={
            <>
              <Badge tone={TONES[change().kind]}>{verb(change().kind)}</Badge>
              <span class="mono truncate">
                {(change().part === "tool" ? "tools · " : "") + change().label}
              </span>
            </>
          }
        >
          <DiffLines lines={change().lines} />
        </Disclosure>
      )}
    </For>
  );
}

export function DiffLines(props: { lines: DiffLine[] }) {
  return (
    <div class="inspector-diff boxed mono" tabindex="0">
      <For each={props.lines}>{(line) => <Lines line={line} />}</For>
    </div>
  );
}

function Lines(props: { line: DiffLine }) {
  return (
    <div class="prewrap" data-kind={props.line.kind}>
      <Show
        when={props.line.kind === "gap" && props.line}
        fallback={<LongText text={"text" in props.line ? props.line.text : ""} />}
      >
        {(gap) => t`${gap().lines} unchanged lines`}
      </Show>
    </div>
  );
}
