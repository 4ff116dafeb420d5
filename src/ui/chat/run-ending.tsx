import { Braces, Play, RotateCw } from "lucide";
import { createMemo, Match, Show, Switch } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { callsInText, XML_MODE } from "../../protocols/catalogue.ts";
import { partsOf, questionOf } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { Icon } from "../kit/icon.tsx";
import { withUndo } from "../settings/replace-settings.ts";
import { changeSettings, messages, settings } from "../state/conversation.ts";
import { openModelDialog, openPanel } from "../state/layout.ts";
import { focusComposer } from "../state/navigate.ts";
import { ending, resumeRun } from "../state/runs.ts";
import { resultOf, rowsOf } from "./rows.ts";

const OpenQuestion = onDemand(() => import("../tools/open-question.tsx"));
const GpuRemedies = onDemand(() => import("../local/gpu-remedies.tsx"));

/** Failures that the model caused, where the same request would only fail the same way. */
const NEEDS_GUIDANCE = new Set(["too-many-mistakes", "repeated-call", "max-iterations"]);
const FIXED_IN_SETTINGS = new Set(["context-overflow", "max-iterations", "request-refused"]);

/** How the last run ended, and the way on from there. */
export function RunEnding() {
  const status = createMemo(() => ending()?.status);
  const resume = (label: string) => (
    <Button small icon={Play} onClick={resumeRun}>
      {label}
    </Button>
  );
  return (
    <Switch>
      <Match when={status() === "failed" && ending()?.failure}>
        {(failure) => <RunFailure failure={failure()} />}
      </Match>
      <Match when={status() === "interrupted" && interruptedQuestion()}>
        {(question) => <OpenQuestion question={question()} />}
      </Match>
      <Match when={status() === "interrupted"}>
        <Callout tone="warning">
          <p>
            <strong>{t`This run was interrupted.`}</strong>{" "}
            {t`What had arrived is kept, and no tool runs again by itself.`}
          </p>
          <div class="row">{resume(t`Resume`)}</div>
        </Callout>
      </Match>
      <Match when={status() === "aborted"}>
        <p class="row hint">
          {t`The run was stopped.`} {resume(t`Resume`)}
        </p>
      </Match>
      <Match when={status() === "unanswered"}>
        <p class="row hint">
          {t`It is the model's turn.`} {resume(t`Go on`)}
        </p>
      </Match>
      <Match when={status() === "completed" && structuredOutput()}>
        {(json) => (
          <section class="stack tight" aria-label={t`Structured output`}>
            <div class="row">
              <Icon icon={Braces} />
              <strong class="grow">{t`Structured output`}</strong>
              <CopyButton showLabel label={t`Copy the JSON`} text={json()} />
            </div>
            <CodeBlock text={json()} language="json" wrap />
          </section>
        )}
      </Match>
    </Switch>
  );
}

/** What the model had asked, and the user had not yet answered, when the run was interrupted. */
function interruptedQuestion() {
  const [turn, ...answers] = messages().slice(messages().findLastIndex(({ role }) => role !== "tool"));
  const results = answers.flatMap((message) => partsOf(message, "tool-result"));
  const open = results.find(({ outcome }) => outcome === "cancelled" || outcome === "unknown");
  const call = turn && partsOf(turn, "tool-call").find(({ toolCallId }) => toolCallId === open?.toolCallId);
  return call && questionOf(call);
}

/** What the model handed in under the conversation's output schema, which it has passed. */
function structuredOutput(): string | undefined {
  const result = rowsOf(messages(), undefined)
    .at(-1)
    ?.answers.map(resultOf)
    .find((answer) => answer?.toolName === "submit_result" && !answer.isError);
  return result && JSON.stringify(result.output, null, 2);
}

function RunFailure(props: { failure: Failure }) {
  const code = () => props.failure.code;
  return (
    <FailureView failure={props.failure}>
      <Show when={code() === "tools-unsupported" && !callsInText(settings())}>
        <Button
          small
          variant="primary"
          onClick={() => void withUndo(() => changeSettings({ protocol: XML_MODE })).then(resumeRun)}
        >{t`Switch to XML`}</Button>
      </Show>
      <Show when={settings().model?.kind === "web-llm" || settings().model?.kind === "gguf"}>
        <GpuRemedies failure={props.failure} onFollowed={resumeRun} />
      </Show>
      <Show
        when={NEEDS_GUIDANCE.has(code())}
        fallback={
          <>
            <Button small icon={RotateCw} onClick={resumeRun}>{t`Retry`}</Button>
            <Button small onClick={() => openModelDialog()}>{t`Change the model or key`}</Button>
          </>
        }
      >
        <Button small variant="primary" onClick={focusComposer}>{t`Go on with guidance`}</Button>
        <Button small onClick={resumeRun}>{t`Let it try again`}</Button>
      </Show>
      <Show when={FIXED_IN_SETTINGS.has(code())}>
        <Button small onClick={() => openPanel("settings")}>{t`Open the settings`}</Button>
      </Show>
    </FailureView>
  );
}
