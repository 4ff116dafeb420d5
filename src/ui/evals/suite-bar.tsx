import { createSignal, For, Show, untrack } from "solid-js";
import { Braces, Copy, Download, Ellipsis, FolderOpen, Plug, Plus, Trash2 } from "lucide";
import { worker } from "../../worker/client.ts";
import type { SuiteEntry } from "../../worker/evals/suite-store.ts";
import type { ServerView } from "../../worker/mcp/view.ts";
import { t, translate } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { DiscardButton } from "../kit/discard-button.tsx";
import { draftOf } from "../kit/draft.ts";
import type { TypedEntry } from "../kit/entry-fields.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { Menu } from "../kit/menu.tsx";
import { reportFailure, toastWithUndo } from "../kit/toast.ts";
import { servers } from "../mcp/servers.ts";
import { inChosenEncodings } from "../transfer/ask-encoding.ts";
import { saveFile } from "../transfer/save-file.ts";
import { eraseSuiteDrafts, stopDrafting } from "./new-rows.ts";
import { chooseSuite, refresh, setTab } from "./state.ts";

export function SuiteBar(props: { suites: SuiteEntry[]; suite: SuiteEntry }) {
  const action = createAction();
  const [editing, setEditing] = createSignal<string>();
  let picker!: HTMLInputElement;
  const suiteText = () => worker.evals.suiteText(props.suite.id);
  const isBuiltIn = () => props.suite.id === props.suites[0]?.id;
  const connected = () => servers()?.filter(({ catalog }) => catalog) ?? [];

  function show(id: string) {
    chooseSuite(id);
    setTab("cases");
    refresh();
  }

  async function importFiles() {
    const files = [...(picker.files ?? [])];
    picker.value = "";

    const [first] = await inChosenEncodings(files, worker.evals.importSuites);
    if (first) show(first);
  }

  async function remove() {
    const { id, name } = props.suite;
    const text = await suiteText();
    const onFinal = isBuiltIn() ? undefined : () => void eraseSuiteDrafts(id).catch(reportFailure);
    await stopDrafting(id);
    await worker.evals.removeSuite(id);
    refresh();
    toastWithUndo(t`Deleted “${name}”.`, () => worker.evals.saveSuite(text, id).then(show), onFinal);
  }

  const create = () => worker.evals.createSuite(t`My suite`).then(show);
  async function duplicate() {
    const copy = { ...(await worker.evals.suite(props.suite.id)), name: t`${props.suite.name} (copy)` };
    show(await worker.evals.saveSuite(JSON.stringify(copy)));
  }

  async function follow(server: ServerView) {
    const { id } = props.suite;
    const before = await suiteText();
    await worker.evals.followServer(id, server.id);
    refresh();
    toastWithUndo(t`Every case is now offered the current tools of ${server.name}, and no others.`, () =>
      worker.evals.saveSuite(before, id).then(show),
    );
  }

  const edit = async () => setEditing(await suiteText());
  const save = () => saveFile({ format: "suite", id: props.suite.id });
  const items = () => [
    { label: t`New suite`, icon: Plus, onSelect: create },
    ...connected().map((server) => ({
      label: t`New suite that follows ${server.name}`,
      icon: Plus,
      onSelect: () => worker.evals.createServerSuite(server.id).then(show),
    })),
    ...(props.suite.server ? [] : connected()).map((server) => ({
      label: t`Make this suite follow ${server.name}`,
      hint: t`Its tools take the place of the copies`,
      icon: Plug,
      onSelect: () => action.run(follow(server)),
    })),
    { label: t`Duplicate`, icon: Copy, onSelect: duplicate },
    { label: t`Rename or edit as JSON`, icon: Braces, onSelect: edit },
    { label: t`Download as JSON`, icon: Download, onSelect: save },
    {
      label: isBuiltIn() ? t`Discard my changes` : t`Delete`,
      icon: Trash2,
      onSelect: remove,
      danger: true,
      separated: true,
    },
  ];

  return (
    <>
      <div class="row wrap">
        <select
          class="suite-choice"
          aria-label={t`Suite`}
          onChange={(event) => chooseSuite(event.currentTarget.value)}
        >
          <For each={props.suites} keyed={(suite) => suite.id}>
            {(suite) => (
              <option
                value={suite().id}
                selected={suite().id === props.suite.id}
              >{`${translate(suite().name)} (${suite().size})`}</option>
            )}
          </For>
        </select>
        <Menu iconOnly icon={Ellipsis} label={t`Suite actions`} items={items()} />
        <Show when={props.suite.server}>
          {(name) => (
            <Badge
              tone="accent"
              title={t`Every run uses the server's tools as they are then.`}
            >{t`Follows ${name()}`}</Badge>
          )}
        </Show>
        <Button
          variant="ghost"
          icon={FolderOpen}
          title={t`A suite, or a BFCL question file together with its answer file`}
          onClick={() => picker.click()}
        >{t`Open a suite or BFCL files`}</Button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          aria-label={t`Suite files`}
          onChange={() => action.run(importFiles())}
        />
      </div>
      <FailureView failure={action.failure()}>
        <Button small onClick={action.dismiss}>{t`Dismiss`}</Button>
      </FailureView>
      <Show when={editing()} keyed>
        {(text) => <SuiteDialog id={props.suite.id} text={text} onClose={() => setEditing(undefined)} />}
      </Show>
    </>
  );
}

function SuiteDialog(props: { id: string; text: string; onClose: () => void }) {
  const draft = draftOf<TypedEntry>([untrack(() => props.id), "as JSON"]);
  const text = () => draft.value()?.text ?? props.text;
  /** The suite as it was when the edit began. */
  const over = () => draft.value()?.over ?? props.text;
  const isOutdated = () => over() !== props.text;
  const action = createAction();

  async function save() {
    await worker.evals.saveSuite(text(), props.id);
    draft.discard();
    refresh();
    props.onClose();
  }

  return (
    <Dialog
      wide
      title={t`Edit the suite`}
      onClose={props.onClose}
      footer={
        <>
          <DiscardButton draft={draft} />
          <Button variant="primary" onClick={() => action.run(save())}>
            {isOutdated() ? t`Overwrite it` : t`Save`}
          </Button>
        </>
      }
    >
      <Show when={isOutdated()}>
        <Callout tone="warning">{t`The suite has changed since you began this edit, and this text lacks those changes.`}</Callout>
      </Show>
      <textarea
        class="mono"
        rows="20"
        spellcheck="false"
        aria-label="JSON"
        value={text()}
        onInput={(event) => draft.set({ text: event.currentTarget.value, over: over() })}
      />
      <FailureView failure={action.failure()} />
    </Dialog>
  );
}
