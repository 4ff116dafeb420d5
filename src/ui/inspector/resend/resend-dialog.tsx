import { Braces, Send } from "lucide";
import { createMemo, createSignal, flush, onSettled, Show, untrack } from "solid-js";
import type { ModelChoice, Settings } from "../../../agent/settings.ts";
import { worker } from "../../../worker/client.ts";
import type { Resend } from "../../../worker/inspector/resend/views.ts";
import { t } from "../../i18n/index.ts";
import { createAction } from "../../kit/action.ts";
import { Answer } from "../../kit/answer.tsx";
import { Button } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { FailureView } from "../../kit/failure-view.tsx";
import { createQuery } from "../../kit/query.ts";
import { withUndo } from "../../settings/replace-settings.ts";
import { editorDraft } from "../../state/conversation-draft.ts";
import { setPageDialog } from "../../state/layout.ts";
import { offerComposer } from "../../state/navigate.ts";
import { DestinationView } from "./destination-view.tsx";
import { DifferenceView } from "./difference-view.tsx";
import { RequestEditor } from "./request-editor.tsx";
import "./resend.css";

const TYPING_PAUSE_MS = 150;

const idOf = (model?: ModelChoice) => (model?.kind === "endpoint" ? model.modelId : undefined);

const close = () => setPageDialog(undefined);

/** Shows where a request goes and how it differs from the recorded one, and sends exactly what it shows. */
export default function ResendDialog(props: { resend: Resend }) {
  const [chosen, setChosen] = createSignal<Partial<Settings>>({});
  const [edited, setEdited] = createSignal<string>();
  const asked = createMemo((): Resend => ({
    ...props.resend,
    settings: { ...props.resend.settings, ...chosen() },
    edited: edited(),
  }));
  const answer = createQuery(
    asked,
    async (resend) => ({ resend, preview: await worker.inspector.previewResend(resend) }),
    { quiet: true, pauseMs: TYPING_PAUSE_MS },
  );
  const work = createAction();
  const isEditing = () => props.resend.editsExchange === true || edited() !== undefined;
  const preview = () => answer()?.preview;
  const isReady = () =>
    answer()?.resend === asked() &&
    isEditing() === (edited() !== undefined) &&
    preview()?.model !== undefined &&
    !preview()?.problem;

  const draft = editorDraft<string>(
    "request",
    untrack(() => JSON.stringify({ ...props.resend, conversationId: undefined })),
  );
  function edit(text: string) {
    draft.set(text);
    setEdited(text);
  }
  function startOver() {
    draft.discard();
    work.run(worker.inspector.textToEdit({ ...asked(), edited: undefined }).then(setEdited));
  }
  function startEditing() {
    if (draft.value() === undefined) startOver();
    else setEdited(draft.value());
  }
  /** An edited text is sent as it stands, so another model has to be written into it. */
  function choose(change: Partial<Settings>) {
    const isSameModel = idOf(change.model) === idOf(preview()?.model);
    setChosen((before) => ({ ...before, ...change }));
    flush();
    if (!isEditing()) return;
    if (draft.value() === undefined) startOver();
    else if (!isSameModel) work.run(worker.inspector.textToEdit(asked()).then(edit));
  }
  onSettled(() => {
    if (props.resend.editsExchange) startEditing();
  });

  async function send() {
    const shown = answer();
    if (!shown) return;
    const { text, model, endpoint } = shown.preview;
    if (endpoint && !endpoint.isAccepted) await worker.profile.accept([endpoint.baseUrl]);
    await withUndo(() => worker.inspector.resend(shown.resend, { text, model, endpoint }));
    if (shown.resend.edited !== undefined) draft.discard();
    close();
    offerComposer();
  }

  return (
    <Dialog
      wide
      title={isEditing() ? t`Edit this request and send` : t`Send this request`}
      onClose={close}
      footer={
        <>
          <p class="hint resend-hint">
            {isEditing()
              ? t`The reply makes a branch. No tool runs.`
              : t`The original stays. Captured tools give canned results.`}
          </p>
          <Show when={!isEditing()}>
            <Button icon={Braces} disabled={!preview()} onClick={startEditing}>{t`Edit the JSON`}</Button>
          </Show>
          <Button
            variant="primary"
            icon={Send}
            busy={work.busy()}
            disabled={!isReady()}
            onClick={() => work.run(send())}
          >
            {preview()?.endpoint?.isAccepted === false ? t`Connect and send` : t`Send the request`}
          </Button>
        </>
      }
    >
      <Show when={preview()}>
        {(shown) => <DestinationView preview={shown()} isEditing={isEditing()} onChange={choose} />}
      </Show>
      <Show when={edited() !== undefined}>
        <RequestEditor
          text={edited() ?? ""}
          problem={preview()?.problem}
          onText={edit}
          onStartOver={startOver}
        />
      </Show>
      <Answer to={answer}>
        {(shown) => <DifferenceView preview={shown().preview} isEditing={isEditing()} />}
      </Answer>
      <FailureView failure={work.failure()} />
    </Dialog>
  );
}
