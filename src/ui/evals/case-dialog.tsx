import type { JSX } from "@solidjs/web";
import { createSignal, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import type { Case } from "../../evals/suite.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Tabs } from "../kit/tabs.tsx";
import { caseOfDraft, draftOf, offeredTools, type ToolAddress } from "./case-draft.ts";
import { CaseForm } from "./case-form.tsx";
import "./evals.css";
import { refresh } from "./state.ts";

/** Edits a case as a form or as JSON. `children` come first; `onSaved` gets the suite's id. */
export function CaseDialog(props: {
  title: string;
  initial: Case;
  /** Without one, the case starts a new suite. */
  suiteId?: string;
  /** The case that it replaces. */
  index?: number;
  sharedTools?: ToolAddress[];
  onSaved?: (suiteId: string) => void;
  onClose: () => void;
  children?: JSX.Element;
}) {
  const [draft, setDraft] = createSignal(() => draftOf(props.initial));
  const [json, setJson] = createSignal<string>();
  const [failure, setFailure] = createSignal<Failure>();
  const [saving, setSaving] = createSignal(false);
  const text = () => json() ?? JSON.stringify(caseOfDraft(draft()), undefined, 2);
  const fail = (thrown: unknown) => void setFailure(failureOf(thrown));

  async function switchTo(view: "form" | "json") {
    const written = text();
    if (view === "form") setDraft(draftOf(await worker.evals.checkCase(props.suiteId, written, props.index)));
    setJson(view === "json" ? written : undefined);
    setFailure(undefined);
  }

  async function save() {
    setSaving(true);
    const written = text();
    await worker.evals.checkCase(props.suiteId, written, props.index);
    const suiteId = props.suiteId ?? (await worker.evals.createSuite(t`My suite`));
    await worker.evals.saveCase(suiteId, written, props.index);
    refresh();
    props.onSaved?.(suiteId);
    props.onClose();
  }

  return (
    <Dialog
      wide
      title={props.title}
      onClose={() => props.onClose()}
      footer={
        <Button
          variant="primary"
          busy={saving()}
          onClick={() =>
            void save()
              .catch(fail)
              .finally(() => setSaving(false))
          }
        >{t`Save`}</Button>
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
        onChange={(view) => void switchTo(view).catch(fail)}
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
      <Show when={failure()}>{(shown) => <FailureView failure={shown()} />}</Show>
    </Dialog>
  );
}
