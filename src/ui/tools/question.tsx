import { createMemo, For } from "solid-js";
import type { Question } from "../../tools/built-in-tool.ts";
import type { Pending } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { type DraftName, draftOf } from "../kit/draft.ts";
import { answerPending, pendingDraftName } from "../state/pending-draft.ts";
import "./waiting-card.css";

/** A question that a run waits on. */
export default function WaitingQuestion(props: { pending: Pending<"question"> }) {
  return (
    <QuestionForm
      question={props.pending.request}
      draft={pendingDraftName(props.pending)}
      onAnswer={(value) => answerPending(props.pending, value)}
    />
  );
}

export function QuestionForm(props: {
  question: Question;
  draft: DraftName;
  onAnswer: (answer: string) => unknown;
}) {
  const draft = createMemo(() => draftOf<string>(props.draft));
  const text = () => draft().value() ?? "";
  const reply = (value: string) => props.onAnswer(value);

  return (
    <div class="waiting-card stack snug" role="group" aria-label={t`A question from the model`}>
      <p class="waiting-question prewrap">{props.question.question}</p>
      <div class="row wrap" hidden={props.question.options.length === 0}>
        <For each={props.question.options}>
          {(option) => (
            <Button class="waiting-option" onClick={() => reply(option)}>
              {option}
            </Button>
          )}
        </For>
      </div>
      <form
        class="row"
        onSubmit={(event) => {
          event.preventDefault();
          if (text().trim()) reply(text().trim());
        }}
      >
        <input
          aria-label={t`Your answer`}
          placeholder={t`Your answer`}
          autocomplete="off"
          value={text()}
          onInput={(event) => draft().set(event.currentTarget.value)}
        />
        <Button type="submit" variant="primary" disabled={!text().trim()}>{t`Answer`}</Button>
      </form>
    </div>
  );
}
