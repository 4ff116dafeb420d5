import { createMemo, For } from "solid-js";
import type { Pending } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { draftOf } from "../kit/draft.ts";
import { answerPending, pendingDraftName } from "../state/pending-draft.ts";
import "./waiting-card.css";

export default function Question(props: { pending: Pending<"question"> }) {
  const draft = createMemo(() => draftOf<string>(pendingDraftName(props.pending)));
  const text = () => draft().value() ?? "";
  const reply = (value: string) => answerPending(props.pending, value);

  return (
    <div class="waiting-card stack snug" role="group" aria-label={t`A question from the model`}>
      <p class="waiting-question prewrap">{props.pending.request.question}</p>
      <div class="row wrap" hidden={props.pending.request.options.length === 0}>
        <For each={props.pending.request.options}>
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
