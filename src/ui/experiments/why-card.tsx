import { GitBranch, Search } from "lucide";
import { createMemo, createSignal, For, lazy, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Conclusion, WhyView } from "../../worker/experiments/views.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { openImprove } from "../evals/state.ts";
import { t, translate } from "../i18n/index.ts";
import { EvidenceView } from "../inspector/finding-card.tsx";
import { findInRequest } from "../inspector/navigation.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { withUndo } from "../settings/replace-settings.ts";
import { isRunning } from "../state/conversation.ts";
import { ExperimentFrame } from "./experiment-frame.tsx";
import { createExperiments } from "./state.ts";

const SaveCaseDialog = lazy(() => import("../evals/save-case-dialog.tsx"));

/** What Why has found out about a turn. It is empty until Why has been asked. */
export default function WhyCard(props: { place: Place }) {
  const all = createExperiments(() => ({
    conversationId: props.place.conversationId,
    messageId: props.place.messageId,
  }));
  const latestId = createMemo(() => all()?.[0]?.id);
  // A choice among them holds until there is a newer one.
  const [shownId, setShownId] = createSignal(() => latestId());
  return (
    <Show when={all()?.find(({ id }) => id === shownId())?.id ?? latestId()} keyed>
      {(id) => (
        <ExperimentFrame id={id} heading={t`Why it missed`} all={all() ?? []} onChoose={setShownId}>
          {(view) => (
            <Show when={view().why}>
              {(why) => <Conclusions id={id} why={why()} messageId={props.place.messageId} />}
            </Show>
          )}
        </ExperimentFrame>
      )}
    </Show>
  );
}

const fix = (id: string, finding: number) => withUndo(() => worker.experiments.fix(id, finding));

function Conclusions(props: { id: string; why: WhyView; messageId: string }) {
  const [isSaving, setSaving] = createSignal(false);
  return (
    <>
      <For each={props.why.conclusions} keyed={false}>
        {(conclusion, index) => (
          <Callout tone={props.why.isExplained ? "accent" : "neutral"} role="status">
            <p>
              <strong>{translate(conclusion().sentence)}</strong>
            </p>
            <Show when={props.why.isExplained}>
              <Cause conclusion={conclusion()} onFix={() => fix(props.id, index)} />
            </Show>
          </Callout>
        )}
      </For>
      <Show when={props.why.pointsAtWording}>
        <div class="row wrap">
          <Button
            small
            variant={props.why.isExplained ? undefined : "primary"}
            onClick={() => setSaving(true)}
          >{t`Look for a better wording`}</Button>
          <p class="hint">{t`This turn becomes a case of a suite, which judges new descriptions.`}</p>
        </div>
      </Show>
      <Show when={isSaving()}>
        <Boundary>
          <SaveCaseDialog
            messageId={props.messageId}
            expected={props.why.tool}
            onSaved={() => openImprove()}
            onClose={() => setSaving(false)}
          />
        </Boundary>
      </Show>
    </>
  );
}

function Cause(props: { conclusion: Conclusion; onFix: () => Promise<void> }) {
  return (
    <>
      <Show when={props.conclusion.control}>{(control) => <p>{translate(control())}</p>}</Show>
      <For each={props.conclusion.culprits} keyed={false}>
        {(culprit) => <EvidenceView evidence={culprit().evidence} />}
      </For>
      <div class="row wrap">
        <Button
          small
          variant="primary"
          icon={GitBranch}
          disabled={isRunning()}
          onClick={() => props.onFix()}
        >{t`Fix it in a branch`}</Button>
        <Show when={props.conclusion.culprits[0]}>
          {(culprit) => (
            <Button
              small
              icon={Search}
              onClick={() => findInRequest(culprit().search)}
            >{t`Find in the request`}</Button>
          )}
        </Show>
      </div>
      <p class="hint">
        {isRunning()
          ? t`To try a fix, stop the run or let it end.`
          : t`A tool, prompt or protocol that it changes stays changed in this conversation.`}
      </p>
    </>
  );
}
