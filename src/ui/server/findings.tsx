import { For, Show } from "solid-js";
import type { AuditFinding } from "../../analysis/audit/index.ts";
import { t, translate } from "../i18n/index.ts";
import { ExcerptView } from "../inspector/excerpt.tsx";
import { Badge } from "../kit/badge.tsx";
import { createPaging } from "../kit/paging.tsx";
import { SEVERITIES } from "./severity.ts";

export function FindingList(props: { findings: AuditFinding[] }) {
  const page = createPaging(() => props.findings);
  return (
    <Show when={props.findings.length > 0}>
      <ul class="server-findings plain-list boxed" aria-label={t`Findings`}>
        <For each={page.rows()} keyed={false}>
          {(finding) => <Finding finding={finding()} />}
        </For>
      </ul>
      <page.More />
    </Show>
  );
}

function Finding(props: { finding: AuditFinding }) {
  const severity = () => SEVERITIES[props.finding.severity];
  return (
    <li class="server-columns">
      <div class="stack tight">
        <p class="row wrap">
          <Badge tone={severity().tone}>{severity().label()}</Badge>
          <strong class="mono">{props.finding.tool}</strong>
          <span class="mono muted">{props.finding.rule}</span>
        </p>
        <p>{translate(props.finding.message)}</p>
        <p class="muted">{translate(props.finding.remedy)}</p>
      </div>
      <Show when={props.finding.at?.text ? props.finding.at : undefined}>
        {(at) => (
          <ExcerptView
            excerpt={{
              label: at().path,
              before: at().text.slice(0, at().start),
              marked: at().text.slice(at().start, at().end),
              after: at().text.slice(at().end),
            }}
          />
        )}
      </Show>
    </li>
  );
}
