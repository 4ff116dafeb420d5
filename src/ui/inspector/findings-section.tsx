import { For, Show } from "solid-js";
import type { FindingsView, Place } from "../../worker/inspector/views.ts";
import { t, translate } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Callout } from "../kit/callout.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import type { Query } from "../kit/query.ts";
import { ExpectedTool } from "./expected-tool.tsx";
import { FindingCard } from "./finding-card.tsx";

export function FindingsSection(props: { place: Place; findings: Query<FindingsView>; live: boolean }) {
  const failure = () => props.findings()?.failure;
  return (
    <Show when={!props.live} fallback={<p class="muted">{t`Findings come when the turn has ended.`}</p>}>
      <Answer to={props.findings}>
        {(view) => (
          <div class="stack">
            <FailureView failure={failure()} quiet />
            <For
              each={view().findings}
              keyed={false}
              fallback={
                <Show when={!failure()}>
                  <Callout tone="success">{t`No rule found anything wrong with this turn.`}</Callout>
                </Show>
              }
            >
              {(finding) => (
                <Show
                  when={finding().details}
                  fallback={<FindingCard finding={finding()} messageId={props.place.messageId} />}
                >
                  {(details) => (
                    <Disclosure
                      summary={translate(finding().title)}
                      open={view().findings.every(({ standing }) => standing)}
                    >
                      <div class="stack">
                        <p class="muted">{translate(finding().explanation)}</p>
                        <For each={details()} keyed={false}>
                          {(detail) => <FindingCard finding={detail()} messageId={props.place.messageId} />}
                        </For>
                      </div>
                    </Disclosure>
                  )}
                </Show>
              )}
            </For>
            <Show when={view().uncalled}>
              {(tools) => <ExpectedTool place={props.place} tools={tools()} />}
            </Show>
          </div>
        )}
      </Answer>
    </Show>
  );
}
