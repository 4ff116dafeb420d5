import type { JSX } from "@solidjs/web";
import { createMemo, Show, untrack } from "solid-js";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { Case } from "../../evals/suite.ts";
import { FailureError, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { DiscardButton } from "../kit/discard-button.tsx";
import { type DraftName, draftOf as keptDraft } from "../kit/draft.ts";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Tabs } from "../kit/tabs.tsx";
import { caseOfDraft, draftOf, offeredTools, requireFilledIn, type CaseDraft } from "./case-draft.ts";
import { CaseForm } from "./case-form.tsx";
import { refresh } from "./state.ts";
import "./cases.css";
import "./evals.css";

/** Edits a case as a form or as JSON. `children` come first; `onSaved` gets the suite's id. */
export function CaseDialog(props: {
  title: string;
  initial: Case;
  draftName: DraftName;
  /** Without one, the case starts a new suite. */
  suiteId?: string;
  /** The case that it replaces. */
  index?: number;
  sharedTools?: ToolDefinition[];
  onSaved?: (suiteId: string) => void;
  onClose: () => void;
  children?: JSX.Element;
}) {
  const typed = untrack(() => keptDraft<{ form: CaseDraft; json?: string }>(props.draftName));
  const draft = createMemo(() => typed.value()?.form ?? draftOf(props.initial));
  const json = () => typed.value()?.json;
  const setDraft = (form: CaseDraft) => typed.set({ form });
  const setJson = (text: string) => typed.set({ form: draft(), json: text });
  const action = createAction();
  const text = async () =>
    json() ?? JSON.stringify(await worker.evals.fitCase(props.suiteId, caseOfDraft(draft())), undefined, 2);

  async function switchTo(view: "form" | "json") {
    const written = await text();
    if (view === "form") setDraft(draftOf(await worker.evals.checkCase(props.suiteId, written, props.index)));
    else setJson(written);
  }

  async function save() {
    const isForm = json() === undefined;
    if (isForm) requireFilledIn(draft());
    const written = await text();
    await worker.evals.checkCase(props.suiteId, written, props.index).catch((thrown: unknown) => {
      // The form has no lines for the reader's message to point at.
      throw isForm
        ? new FailureError({ ...failureOf(thrown), message: t`The case cannot be saved as it is.` })
        : thrown;
    });
    const suiteId = props.suiteId ?? (await worker.evals.createSuite(t`My suite`));
    await worker.evals.saveCase(suiteId, written, props.index);
    typed.discard();
    refresh();
    props.onSaved?.(suiteId);
    props.onClose();
  }

  return (
    <Dialog
      wide
      title={props.title}
      onClose={props.onClose}
      footer={
        <>
          <DiscardButton draft={typed} />
          <Button variant="primary" busy={action.busy()} onClick={() => action.run(save())}>{t`Save`}</Button>
        </>
      }
    >
      {props.children}
      <Tabs
        label={props.title}
        tabs={[
          { value: "form", label: t`Form` },
          { value: "json", label: "JSON" },
        ]}
        value={json() === undefined ? "form" : "json"}
        onChange={(view) => action.run(switchTo(view))}
      >
        <Show
          when={json() !== undefined}
          fallback={
            <CaseForm
              draft={draft()}
              tools={offeredTools(draft().base, props.sharedTools ?? [])}
              onChange={setDraft}
            />
          }
        >
          <textarea
            class="mono"
            rows="18"
            spellcheck="false"
            aria-label={t`The case as JSON`}
            value={json()}
            onInput={(event) => setJson(event.currentTarget.value)}
          />
        </Show>
      </Tabs>
      <FailureView failure={action.failure()} />
    </Dialog>
  );
}
