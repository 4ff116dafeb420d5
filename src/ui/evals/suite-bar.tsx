import { Braces, Copy, Download, Ellipsis, FolderOpen, Plus, Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { worker } from "../../worker/client.ts";
import type { SuiteEntry } from "../../worker/evals/suite-store.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Menu, type MenuItem } from "../kit/menu.tsx";
import { reportFailure, toast } from "../kit/toast.ts";
import { saveFile } from "../transfer/save-file.ts";
import { chooseSuite, refresh, setTab } from "./state.ts";
import { SuiteDialog } from "./suite-dialog.tsx";

export function SuiteBar(props: { suites: SuiteEntry[]; suite: SuiteEntry }) {
  const [failure, setFailure] = createSignal<Failure>();
  const [editing, setEditing] = createSignal<string>();
  let picker!: HTMLInputElement;
  const suiteText = async (changes = {}) =>
    JSON.stringify({ ...(await worker.evals.suite(props.suite.id)), ...changes }, undefined, 2);

  function show(id: string) {
    chooseSuite(id);
    setTab("cases");
    refresh();
  }

  async function importFiles() {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    setFailure(undefined);
    try {
      const [first] = await worker.evals.importSuites(files);
      if (first) show(first);
    } catch (thrown) {
      setFailure(failureOf(thrown));
    }
  }

  async function remove() {
    const { id, name } = props.suite;
    const text = await suiteText();
    await worker.evals.removeSuite(id);
    refresh();
    toast(t`Deleted “${name}”.`, {
      label: t`Undo`,
      run: () => void worker.evals.saveSuite(text, id).then(show, reportFailure),
    });
  }

  const item = (label: string, icon: MenuItem["icon"], act: () => Promise<unknown>): MenuItem => ({
    label,
    icon,
    onSelect: () => void act().catch(reportFailure),
  });
  const create = () => worker.evals.createSuite(t`My suite`).then(show);
  const duplicate = async () =>
    show(await worker.evals.saveSuite(await suiteText({ name: t`${props.suite.name} (copy)` })));
  const edit = async () => setEditing(await suiteText());
  const save = () => saveFile({ format: "suite", id: props.suite.id });
  const items = () => [
    item(t`New suite`, Plus, create),
    item(t`Duplicate`, Copy, duplicate),
    item(t`Rename or edit as JSON`, Braces, edit),
    { label: t`Download as JSON`, icon: Download, onSelect: save },
    {
      ...item(props.suite.id === props.suites[0]?.id ? t`Discard my changes` : t`Delete`, Trash2, remove),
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
          onChange={() => void importFiles()}
        />
      </div>
      <Show when={failure()}>
        {(shown) => (
          <FailureView failure={shown()}>
            <Button small onClick={() => setFailure(undefined)}>{t`Dismiss`}</Button>
          </FailureView>
        )}
      </Show>
      <Show when={editing()} keyed>
        {(text) => <SuiteDialog id={props.suite.id} text={text} onClose={() => setEditing(undefined)} />}
      </Show>
    </>
  );
}
