import { createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Field } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { toast } from "../kit/toast.ts";
import { conversationId } from "../state/conversation.ts";
import { setMainView } from "../state/layout.ts";
import { CaseDialog } from "./case-dialog.tsx";
import { chooseSuite, chosenSuiteId, setTab } from "./state.ts";

export default function SaveCaseDialog(props: {
  messageId: string;
  /** The tool that the turn missed, to expect in place of what it did. */
  expected?: { name: string; server?: string };
  /** In place of the toast. */
  onSaved?: () => void;
  onClose: () => void;
}) {
  const loaded = createQuery(
    () => [conversationId(), props.messageId] as const,
    async (turn) => ({ draft: await worker.evals.draftCase(...turn), suites: await worker.evals.suites() }),
  );
  const [chosen, setChosen] = createSignal<string>();
  // The starter suite, which comes first, is not where one's own cases go unasked.
  const suiteId = () => {
    const own = loaded()?.suites.slice(1) ?? [];
    return (chosen() ?? (own.find(({ id }) => id === chosenSuiteId()) ?? own[0])?.id) || undefined;
  };

  const followed = () => loaded()?.suites.find(({ id }) => id === suiteId())?.server;
  // For a case that has lost its own on the way through the JSON tab.
  const tools = createQuery(suiteId, async (id) => (id ? worker.evals.rowTools(id) : []), { quiet: true });

  function saved(id: string) {
    chooseSuite(id);
    if (props.onSaved) return props.onSaved();
    setTab("cases");
    toast(t`The case was saved.`, { label: t`Open the suite`, run: () => setMainView("evals") });
  }

  return (
    <Show when={loaded()} keyed>
      {({ draft, suites }) => (
        <CaseDialog
          title={t`Save as test case`}
          initial={
            props.expected ? { ...draft, results: undefined, expect: { calls: [props.expected] } } : draft
          }
          draftName={[conversationId(), "case", props.messageId + (props.expected?.name ?? "")]}
          suiteId={suiteId()}
          sharedTools={tools()}
          onSaved={saved}
          onClose={props.onClose}
        >
          <Field
            label={t`Suite`}
            hint={
              followed() && t`It follows the server ${followed() ?? ""}, so no definition is copied into it.`
            }
          >
            <select onChange={(event) => setChosen(event.currentTarget.value)}>
              <option value="" selected={suiteId() === undefined}>{t`New suite`}</option>
              <For each={suites}>
                {({ id, name }) => (
                  <option value={id} selected={id === suiteId()}>
                    {name}
                  </option>
                )}
              </For>
            </select>
          </Field>
        </CaseDialog>
      )}
    </Show>
  );
}
