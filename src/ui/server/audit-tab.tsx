import { For, Show } from "solid-js";
import type { ServerView } from "../../worker/mcp/view.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Callout } from "../kit/callout.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { Wait } from "../kit/icon.tsx";
import { createPaging } from "../kit/paging.tsx";
import { FindingList } from "./findings.tsx";

export function AuditTab(props: { server: ServerView }) {
  const leftOut = () => props.server.catalog?.flaws ?? [];
  const flaws = createPaging(leftOut);
  const count = (severity: string) =>
    props.server.findings?.filter((it) => it.severity === severity).length ?? 0;
  return (
    <div class="stack">
      <FailureView failure={props.server.reviewFailure} quiet />
      <Show when={props.server.findings} fallback={!props.server.reviewFailure && <Wait />}>
        {(findings) => (
          <Show
            when={findings().length > 0}
            fallback={
              <Callout tone="success">{t`The audit found nothing wrong with the tools that models are offered. Whether a model picks the right one is for a suite to show.`}</Callout>
            }
          >
            <p class="row wrap numeric">
              <strong>
                {t`Errors: ${count("error")} · Warnings: ${count("warning")} · Notes: ${count("note")}`}
                {leftOut().length > 0 && ` · ${t`Left out: ${leftOut().length}`}`}
              </strong>
              <span class="muted">{t`Found by rule, with no model, and again whenever the tools change.`}</span>
            </p>
            <FindingList findings={findings()} />
          </Show>
        )}
      </Show>
      <Show when={flaws.rows().length > 0}>
        <ul class="server-findings plain-list boxed" aria-label={t`Left out`}>
          <For each={flaws.rows()} keyed={false}>
            {(flaw) => (
              <li class="stack tight">
                <p class="row wrap">
                  <Badge tone="warning">{t`Left out`}</Badge>
                  <strong class="mono">{flaw().name}</strong>
                </p>
                <p>{translate(flaw().problem)}</p>
              </li>
            )}
          </For>
        </ul>
        <flaws.More />
      </Show>
    </div>
  );
}
