import type { Question } from "../../tools/built-in-tool.ts";
import { worker } from "../../worker/client.ts";
import { eraseDrafts } from "../kit/draft.ts";
import { reportFailure } from "../kit/toast.ts";
import { conversationId } from "../state/conversation.ts";
import { pendingDraftName } from "../state/pending-draft.ts";
import { QuestionForm } from "./question.tsx";

/** A question whose run ended with its page. The answer goes as a message, which starts a new run. */
export default function OpenQuestion(props: { question: Question }) {
  const draft = () =>
    pendingDraftName({ conversationId: conversationId(), kind: "question", request: props.question });

  function send(text: string) {
    const name = draft();
    worker.runs
      .send(conversationId(), [{ type: "text", text }])
      .then(() => eraseDrafts(...name), reportFailure);
  }

  return <QuestionForm question={props.question} draft={draft()} onAnswer={send} />;
}
