import { Hand } from "lucide";
import { createMemo } from "solid-js";
import type { HandReply } from "../../models/by-hand/hand-reply.ts";
import type { Pending } from "../../worker/pending.ts";
import { t } from "../i18n/index.ts";
import { PromptView } from "../inspector/prompt-view.tsx";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { draftOf } from "../kit/draft.ts";
import { Icon } from "../kit/icon.tsx";
import { answerPending, pendingDraftName } from "../state/pending-draft.ts";
import { ReplyEditor } from "./reply-editor.tsx";

const BLANK: HandReply = { text: "", calls: [] };

/** Shows the request to the person who plays the model, and takes their reply. */
export default function ReplyForm(props: { pending: Pending<"reply"> }) {
  const draft = createMemo(() => draftOf<HandReply>(pendingDraftName(props.pending)));
  const reply = () => draft().value() ?? BLANK;
  const isBlank = () => !reply().text.trim() && reply().calls.length === 0;

  function submit(event: Event) {
    event.preventDefault();
    if (!isBlank()) answerPending(props.pending, reply());
  }

  return (
    <form
      class="hand-form card stack"
      aria-label={t`You are the model`}
      onSubmit={submit}
      onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
    >
      <p class="row">
        <Icon icon={Hand} />
        <strong>{t`You are the model`}</strong>
      </p>
      <Disclosure open summary={t`The request, which is all that a model knows`}>
        <PromptView prompt={props.pending.request.request} unfolded={1} />
      </Disclosure>
      <ReplyEditor
        reply={reply()}
        starters={props.pending.request.starters}
        functions={props.pending.request.request.tools.length > 0}
        onChange={(changed) => draft().set(changed)}
      />
      <div class="row">
        <p class="hint grow">{t`A reply with no call ends the run.`}</p>
        <Button type="submit" variant="primary" disabled={isBlank()}>{t`Reply as the model`}</Button>
      </div>
    </form>
  );
}
