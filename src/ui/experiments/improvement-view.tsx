import { Scale } from "lucide";
import { For, Show } from "solid-js";
import type { Improvement, Proposal } from "../../evals/experiments/improve/improve-wording.ts";
import type { Count } from "../../evals/statistics.ts";
import type { ExperimentView } from "../../worker/experiments/views.ts";
import { withWording } from "../evals/apply-wording.ts";
import { WordingDiff } from "../evals/wording-diff.tsx";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { changeWithUndo } from "../settings/replace-settings.ts";
import { Figure } from "./budget-form.tsx";

const FATES: Record<Proposal["fate"], () => string> = {
  kept: () => t`Kept`,
  "no-better": () => t`No better`,
  copies: () => t`Dropped: it copies a case`,
  swells: () => t`Dropped: too long`,
  empty: () => t`Dropped: nothing new`,
};

const change = ({ before, after }: Record<"before" | "after", Count>) =>
  `${before.hits} / ${before.total} → ${after.hits} / ${after.total}`;

export function ImprovementView(props: { improvement: NonNullable<ExperimentView["improvement"]> }) {
  return (
    <>
      <Callout icon={Scale} tone={props.improvement.isGain ? "success" : "neutral"} role="status">
        <p>
          <strong>{translate(props.improvement.sentence)}</strong>
        </p>
        <Show when={props.improvement.judged}>
          {(judged) => <p>{translate(judged().verdict.sentence)}</p>}
        </Show>
      </Callout>
      <Show when={props.improvement.judged}>
        {(judged) => <Judged {...props.improvement} judged={judged()} />}
      </Show>
      <Show when={props.improvement.proposals.length > 0}>
        <Disclosure summary={t`Descriptions proposed: ${props.improvement.proposals.length}`}>
          <ol class="plain-list stack">
            <For each={props.improvement.proposals} keyed={false}>
              {(proposal) => (
                <li class="stack tight">
                  <div class="row wrap">
                    <span class="mono truncate">{`${proposal().round} · ${proposal().tool}`}</span>
                    <Badge tone={proposal().fate === "kept" ? "success" : "neutral"}>
                      {FATES[proposal().fate]()}
                    </Badge>
                  </div>
                  <p class="muted prewrap">{proposal().description}</p>
                </li>
              )}
            </For>
          </ol>
        </Disclosure>
      </Show>
    </>
  );
}

function Judged(props: Required<Pick<Improvement, "judged" | "tuning" | "isGain">> & { diff: string }) {
  const apply = () =>
    changeWithUndo({ tools: withWording(props.judged.wordings) }, t`The chat now uses the new wording.`);
  return (
    <>
      <dl class="budget boxed">
        <Figure name={t`Held-out cases`} value={change(props.judged)} />
        <Figure name={t`Tuning cases`} value={change(props.tuning)} />
        <Figure
          name={t`Tokens in each request`}
          value={`${props.judged.addedTokens < 0 ? "" : "+"}${props.judged.addedTokens}`}
        />
      </dl>
      <For each={props.judged.worse} keyed={false}>
        {(worse) => (
          <p>
            <Badge tone="danger">{t`Worse`}</Badge> {worse().question}{" "}
            <span class="mono hint">{worse().id}</span>
          </p>
        )}
      </For>
      <WordingDiff changes={props.judged.changes} />
      <div class="row wrap">
        <Button
          small
          variant={props.isGain ? "primary" : undefined}
          title={t`Use this wording in the chat`}
          onClick={apply}
        >{t`Apply`}</Button>
        <CopyButton showLabel text={props.diff} label={t`Copy the diff`} />
      </div>
    </>
  );
}
