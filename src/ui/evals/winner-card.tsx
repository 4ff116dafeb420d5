import { Download } from "lucide";
import { Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { StoredRun } from "../../worker/evals/run-store.ts";
import type { Winner } from "../../worker/evals/winner.ts";
import { withFormat } from "../chat/choose-format.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { createQuery } from "../kit/query.ts";
import { changeWithUndo } from "../settings/replace-settings.ts";
import { settings } from "../state/conversation.ts";
import { saveFile } from "../transfer/save-file.ts";
import { withWording } from "./apply-wording.ts";
import { WordingDiff } from "./wording-diff.tsx";

/** What to take away from a finished run: the best variant's wording, and the command that keeps it from regressing. */
export function WinnerCard(props: { run: StoredRun }) {
  const winner = createQuery(
    () => props.run.id,
    (id) => worker.evals.winner(id),
  );
  const hasRivals = () => props.run.variants.length > 1;
  return (
    <Show when={winner()}>
      {(best) => (
        <section class="card stack" aria-label={t`What to keep`}>
          <Show when={hasRivals() || best().changes.length > 0}>
            <div class="row wrap">
              <h3>
                {hasRivals() ? t`Passed most: ${translate(best().label)}` : t`The wording that was tried`}
              </h3>
              <Show when={best().isClear === false}>
                <Badge tone="warning">{t`It may be chance`}</Badge>
              </Show>
              <div class="row at-end">
                <Show when={best().diff}>
                  <CopyButton showLabel text={best().diff} label={t`Copy the diff`} />
                </Show>
                <Button
                  small
                  title={t`Use its model, format, prompt and wording in the chat`}
                  onClick={() => apply(best())}
                >{t`Apply`}</Button>
              </div>
            </div>
            <WordingDiff changes={best().changes} />
          </Show>
          <Disclosure summary={t`Gate CI on this result`}>
            <div class="stack snug">
              <p class="hint">
                {best().changes.length > 0
                  ? t`Copy the new wording into the tools first. Then keep both files beside their code: the command fails when a case that passed here fails.`
                  : t`Keep both files beside your code: the command fails when a case that passed here fails.`}
              </p>
              <Show when={best().changes.some(({ field }) => field === "name")}>
                <p class="hint">{t`A tool that you rename needs its new name in the suite's cases too.`}</p>
              </Show>
              <CodeBlock text={best().command} language="bash" />
              <Show when={/\bSECRET\b/.test(best().command)}>
                <p class="hint">{t`SECRET stands for a credential. Have your CI fill it in.`}</p>
              </Show>
              <Show when={/--(?:system-prompt|xml-template) /.test(best().command)}>
                <p class="hint">{t`Save the variant's prompt or instructions as the .txt file that the command names.`}</p>
              </Show>
              <div class="row wrap">
                <Button
                  small
                  icon={Download}
                  onClick={() => saveFile({ format: "suite", id: props.run.suiteId })}
                >{t`The suite`}</Button>
                <Button
                  small
                  icon={Download}
                  onClick={() => saveFile({ format: "results", id: props.run.id, as: "json" })}
                >{t`The baseline`}</Button>
              </div>
            </div>
          </Disclosure>
        </section>
      )}
    </Show>
  );
}

function apply({ label, variant }: Winner): void {
  const { model, systemPrompt, xmlTemplate, tools = {} } = variant;
  changeWithUndo(
    {
      ...withFormat(settings(), variant),
      ...(model && { model }),
      ...(systemPrompt && { systemPrompt }),
      ...(xmlTemplate && { xmlTemplate }),
      tools: withWording(tools),
    },
    t`The chat now uses ${translate(label)}.`,
  );
}
