import { For, Show } from "solid-js";
import type { Change } from "../../analysis/request-diff.ts";
import type { DiffLine } from "../../analysis/text-diff.ts";
import { worker } from "../../worker/client.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Badge } from "../kit/badge.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatBytes, formatCount } from "../kit/format.ts";
import { LongText } from "../kit/long-text.tsx";
import { createQuery } from "../kit/query.ts";
import { percent } from "./labels.ts";

const TONES = { added: "success", removed: "danger", changed: "warning" } as const;
const MOST_UNFOLDED = 8;

export function ChangesView(props: { place: Place }) {
  const changes = createQuery(() => props.place, worker.inspector.changes, { quiet: true });
  const verb = (kind: Change["kind"]) =>
    ({ added: t`added`, removed: t`removed`, changed: t`changed` })[kind];
  return (
    <Answer
      to={changes}
      otherwise={<p class="muted">{t`There is no earlier request to compare with. Step to a later turn.`}</p>}
    >
      {(diff) => (
        <>
          <div class="stack tight">
            <h3 class="numeric">{t`Unchanged prefix: ~${formatCount(diff().prefix.tokens)} of ~${formatCount(diff().prefix.ofTokens)} tokens`}</h3>
            <div class="token-bar thin" aria-hidden="true">
              <span
                data-category="kept"
                style={{ width: percent(diff().prefix.tokens, diff().prefix.ofTokens) }}
              />
            </div>
            <p class="hint">
              {t`${diff().prefix.messages} of ${diff().prefix.ofMessages} messages, and the first ${formatBytes(diff().identicalBytes)} of the JSON.`}{" "}
              {diff().appendOnly
                ? t`The prompt was only added to, so a prefix cache can reuse all of the previous one.`
                : t`A prefix cache has to start again at the first change.`}
            </p>
          </div>
          <For
            each={diff().changes}
            keyed={false}
            fallback={<p class="muted">{t`The two requests are the same.`}</p>}
          >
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
                <div class="inspector-diff boxed mono" tabindex="0">
                  <For each={change().lines}>{(line) => <Lines line={line} />}</For>
                </div>
              </Disclosure>
            )}
          </For>
        </>
      )}
    </Answer>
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
