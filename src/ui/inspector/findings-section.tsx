import { For, lazy, Show } from "solid-js";
import type { Finding } from "../../analysis/findings/finding.ts";
import type { FindingsView, Place } from "../../worker/inspector/views.ts";
import { t, translate } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Boundary } from "../kit/boundary.tsx";
import { Callout } from "../kit/callout.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import type { Query } from "../kit/query.ts";
import { isRunning } from "../state/conversation.ts";
import { ExpectedTool } from "./expected-tool.tsx";
import { FindingCard } from "./finding-card.tsx";

const WhyCard = lazy(() => import("../experiments/why-card.tsx"));

export function FindingsSection(props: { place: Place; findings: Query<FindingsView>; live: boolean }) {
  const failure = () => props.findings()?.failure;
  return (
    <Show when={!props.live} fallback={<p class="muted">{t`Findings come when the turn has ended.`}</p>}>
      <Answer to={props.findings}>
        {(view) => (
          <div class="stack">
            <Show when={isRunning()}>
              <p class="hint">{t`To try a fix, stop the run or let it end.`}</p>
            </Show>
            <FailureView failure={failure()} quiet />
            <Show when={view().findings.length === 0 && !failure()}>
              <Callout tone="success">{t`No rule found anything wrong with this turn.`}</Callout>
            </Show>
            <For each={view().findings.filter(({ details }) => details)} keyed={false}>
              {(sum) => (
                <FoldedFindings
                  sum={sum()}
                  messageId={props.place.messageId}
                  open={view().findings.length === 1 && !view().uncalled}
                />
              )}
            </For>
            <For each={view().findings.filter(({ details }) => !details)} keyed={false}>
              {(finding) => <FindingCard finding={finding()} messageId={props.place.messageId} />}
            </For>
            <Show when={view().uncalled}>
              {(tools) => (
                <>
                  <Boundary>
                    <WhyCard place={props.place} />
                  </Boundary>
                  <ExpectedTool place={props.place} tools={tools()} madeCalls={view().madeCalls} />
                </>
              )}
            </Show>
          </div>
        )}
      </Answer>
    </Show>
  );
}

/** They may be many, so they stay folded when there is anything else to see. */
function FoldedFindings(props: { sum: Finding; messageId: string; open: boolean }) {
  return (
    <Disclosure summary={translate(props.sum.title)} open={props.open}>
      <div class="stack">
        <p class="muted">{translate(props.sum.explanation)}</p>
        <For each={props.sum.details} keyed={false}>
          {(detail) => <FindingCard finding={detail()} messageId={props.messageId} />}
        </For>
      </div>
    </Disclosure>
  );
}
