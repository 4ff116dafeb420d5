import { For, Show } from "solid-js";
import type { FindingsView, Place } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Callout } from "../kit/callout.tsx";
import { ExpectedTool } from "./expected-tool.tsx";
import { FindingCard } from "./finding-card.tsx";
import { Answer, type Query } from "./live-query.tsx";

export function FindingsSection(props: { place: Place; findings: Query<FindingsView>; live: boolean }) {
  return (
    <Show when={!props.live} fallback={<p class="muted">{t`Findings come when the turn has ended.`}</p>}>
      <Answer to={props.findings}>
        {(view) => (
          <div class="stack">
            <For
              each={view().findings}
              keyed={false}
              fallback={<Callout tone="success">{t`No rule found anything wrong with this turn.`}</Callout>}
            >
              {(finding) => <FindingCard finding={finding()} messageId={props.place.messageId} />}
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
