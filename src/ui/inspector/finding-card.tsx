import { Show } from "solid-js";
import type { Evidence } from "../../analysis/findings/evidence.ts";
import type { Observation } from "../../analysis/findings/finding.ts";
import { t, translate } from "../i18n/index.ts";
import { Callout } from "../kit/callout.tsx";
import { ExcerptView } from "./excerpt.tsx";
import { FixButtons } from "./fix-buttons.tsx";
import { SEVERITY_TONES } from "./labels.ts";

export function FindingCard(props: { finding: Observation; messageId: string }) {
  return (
    <Callout tone={SEVERITY_TONES[props.finding.severity]}>
      <Show when={props.finding.subject}>{(subject) => <code>{subject()}</code>}</Show>
      <h3>{translate(props.finding.title)}</h3>
      <p>{translate(props.finding.explanation)}</p>
      <EvidenceView evidence={props.finding.evidence} />
      <div class="row wrap">
        <FixButtons fixes={props.finding.fixes} messageId={props.messageId} />
      </div>
    </Callout>
  );
}

export function EvidenceView(props: { evidence: Evidence }) {
  const label = () =>
    ({
      reply: t`In the reply`,
      reasoning: t`In the reasoning`,
      call: t`In the call`,
      result: t`In the result`,
      definition: t`In the tool definitions`,
      request: t`In the request`,
      usage: t`In the reported usage`,
    })[props.evidence.source];
  return <ExcerptView excerpt={{ ...props.evidence, label: label() }} />;
}
