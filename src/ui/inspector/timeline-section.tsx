import { For, Show } from "solid-js";
import type { Span, Step } from "../../analysis/timeline.ts";
import { worker } from "../../worker/client.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { sentenceGap, t, translate } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatCount, formatDuration } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { messages } from "../state/conversation.ts";
import { selectTurn } from "../state/layout.ts";
import { percent } from "./labels.ts";
import "./timeline.css";

/** The run of the chosen turn, as a waterfall. */
export function TimelineSection(props: { place: Place }) {
  const timeline = createQuery(
    () => ({ place: props.place, after: messages() }),
    ({ place }) => worker.inspector.timeline(place),
    { quiet: true },
  );
  return (
    <Answer to={timeline}>
      {(view) => (
        <Show
          when={view().turns.length > 0}
          fallback={<p class="muted">{t`The timeline begins when the first turn has ended.`}</p>}
        >
          <div class="stack">
            <p class="hint">
              {view().duration === undefined
                ? t`This capture has no clock, so only the order is known.`
                : t`The run took ${formatDuration(view().duration ?? 0)}. The pale part of a request is the wait for its first token.`}
              {sentenceGap()}
              {view().omittedTurns > 0 && t`Turns too far away to draw: ${view().omittedTurns}.`}
            </p>
            <ol class="stack snug small plain-list">
              <For each={view().turns} keyed={false}>
                {(turn) => (
                  <li class="timeline-turn">
                    <Button
                      small
                      variant="ghost"
                      aria-pressed={turn().messageId === props.place.messageId ? "true" : "false"}
                      onClick={() => selectTurn(turn().messageId)}
                    >
                      {t`Turn ${turn().number}`}
                    </Button>
                    <For each={turn().spans} keyed={false}>
                      {(span) => <SpanRow span={span()} duration={view().duration} />}
                    </For>
                  </li>
                )}
              </For>
            </ol>
          </div>
        </Show>
      )}
    </Answer>
  );
}

function SpanRow(props: { span: Span; duration: number | undefined }) {
  const length = () =>
    props.span.start === undefined || props.span.end === undefined
      ? undefined
      : props.span.end - props.span.start;
  const name = () => {
    const { kind, label } = props.span;
    if (kind === "retry") return t`Wait before retry`;
    if (kind === "approval") return props.span.failed ? t`Denied` : t`Approval`;
    return label || t`Request`;
  };
  const speed = () => {
    const { firstToken, tokensPerSecond } = props.span;
    return [
      firstToken !== undefined && t`first token after ${formatDuration(firstToken)}`,
      tokensPerSecond !== undefined && t`${formatCount(tokensPerSecond)} tokens/s`,
    ]
      .filter(Boolean)
      .join(" · ");
  };
  return (
    <div class={["timeline-span", { failed: props.span.failed === true }]} data-span={props.span.kind}>
      <div class="timeline-row">
        <span class="timeline-name truncate" title={name()}>
          {name()}
        </span>
        <span class="timeline-track" aria-hidden="true">
          <Show when={length() !== undefined}>
            <span
              class="timeline-bar"
              style={{
                left: percent(props.span.start ?? 0, props.duration ?? 0),
                width: percent(length() ?? 0, props.duration ?? 0),
              }}
            >
              <span style={{ width: percent(props.span.firstToken ?? 0, length() ?? 0) }} />
            </span>
          </Show>
        </span>
        <span class="timeline-length muted numeric">
          {length() === undefined ? "" : formatDuration(length() ?? 0)}
        </span>
      </div>
      <Show when={speed()}>
        <p class="timeline-speed muted numeric">{speed()}</p>
      </Show>
      <For each={props.span.steps} keyed={false}>
        {(step) => <StepRow step={step()} />}
      </For>
    </div>
  );
}

function StepRow(props: { step: Step }) {
  const label = () =>
    ({
      thought: t`Thought`,
      action: t`Action`,
      observation: t`Observation`,
      answer: t`Answer`,
      sent: t`Sent`,
      received: t`Received`,
      error: t`Error`,
    })[props.step.kind];
  const text = () => (props.step.kind === "error" ? translate(props.step.text) : props.step.text);
  return (
    <Disclosure
      class="timeline-step"
      summary={
        <>
          <span data-step={props.step.kind}>{label()}</span>
          <span class="muted truncate">{text().slice(0, 200)}</span>
        </>
      }
    >
      <CodeBlock text={text()} wrap />
    </Disclosure>
  );
}
