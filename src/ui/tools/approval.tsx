import { createMemo, createSignal, lazy, Match, Show, Switch } from "solid-js";
import type { JsonObject } from "../../agent/json.ts";
import { toolKey, worker } from "../../worker/client.ts";
import type { Pending, PendingKinds } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { draftOf } from "../kit/draft.ts";
import { createQuery } from "../kit/query.ts";
import { conversation } from "../state/conversation.ts";
import { answerPending, pendingDraftName } from "../state/pending-draft.ts";
import "./waiting-card.css";

const FileDiff = lazy(() => import("./file-diff.tsx"));
const SchemaForm = lazy(() => import("../schema-form/schema-form.tsx"));

type Step = "choosing" | "editing" | "explaining";

export default function Approval(props: { pending: Pending<"approval"> }) {
  const [step, setStep] = createSignal<Step>("choosing");
  const reasonDraft = createMemo(() => draftOf<string>(pendingDraftName(props.pending, "reason")));
  const reason = () => reasonDraft().value() ?? "";
  const request = () => props.pending.request;
  const key = createMemo(() => toolKey({ name: request().toolName, server: request().server }));
  const [edited, setEdited] = createSignal<JsonObject>();
  const review = createQuery(
    () => ({ id: request().reviewId, input: edited(), files: conversation().pendingFiles }),
    async ({ id, input }) => input && worker.tools.review(id, input),
  );
  const change = () => (step() === "editing" ? review() : request().change);
  const decide = (decision: PendingKinds["approval"]["answer"]) => answerPending(props.pending, decision);
  let card!: HTMLDivElement;
  function goTo(next: Step) {
    // The pressed button is about to go, and would take the keyboard's place with it.
    card.focus();
    setStep(next);
  }
  const back = () => <Button variant="ghost" onClick={() => goTo("choosing")}>{t`Back`}</Button>;

  return (
    <div
      ref={card}
      tabindex="-1"
      class="waiting-card stack snug"
      role="group"
      aria-label={t`${key()} waits for your approval`}
    >
      <p class="waiting-question prewrap">{t`${key()} waits for your approval`}</p>
      <Show when={request().isAskedAgain}>
        <Callout tone="warning">{t`What this call would do has changed since it was first shown. Look again.`}</Callout>
      </Show>
      <Boundary inline>
        <Show when={change()}>{(shown) => <FileDiff change={shown()} />}</Show>
        <Show when={request().script}>
          {(script) => (
            <Disclosure class="small" summary={t`The script that would run`} open>
              <CodeBlock text={script()} language="javascript" wrap />
            </Disclosure>
          )}
        </Show>
      </Boundary>
      <Switch>
        <Match when={step() === "choosing"}>
          <div class="row wrap">
            <Button variant="primary" onClick={() => decide({ approved: true })}>{t`Allow`}</Button>
            <Button onClick={() => decide({ approved: false })}>{t`Deny`}</Button>
            <div class="row wrap gapless at-end">
              <Show when={request().canAlwaysAllow}>
                <Button small variant="ghost" onClick={() => decide({ approved: true, always: true })}>
                  {t`Always approve`}
                </Button>
              </Show>
              <Button small variant="ghost" onClick={() => goTo("editing")}>{t`Edit arguments`}</Button>
              <Button
                small
                variant="ghost"
                onClick={() => goTo("explaining")}
              >{t`Refuse with a reason`}</Button>
            </div>
          </div>
        </Match>
        <Match when={step() === "explaining"}>
          <form
            class="row"
            onSubmit={(event) => {
              event.preventDefault();
              decide({ approved: false, reason: reason().trim() || undefined });
            }}
          >
            <input
              ref={(input) => requestAnimationFrame(() => input.focus())}
              aria-label={t`Reason, for the model`}
              placeholder={t`Reason, for the model`}
              value={reason()}
              onInput={(event) => reasonDraft().set(event.currentTarget.value)}
            />
            <Button type="submit" variant="primary">{t`Deny`}</Button>
            {back()}
          </form>
        </Match>
        <Match when={step() === "editing"}>
          <Boundary>
            <SchemaForm
              schema={request().inputSchema}
              initial={request().input}
              draft={pendingDraftName(props.pending, "arguments")}
              isChecked
              onValue={(input) => void setEdited(input)}
              submitLabel={t`Allow`}
              onSubmit={(input) => decide({ approved: true, input })}
            >
              {back()}
            </SchemaForm>
          </Boundary>
        </Match>
      </Switch>
    </div>
  );
}
