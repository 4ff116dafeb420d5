import { ClipboardList, ListChecks, Pencil, Plus, Sparkles, Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import type { Case } from "../../evals/suite.ts";
import { worker } from "../../worker/client.ts";
import type { SuiteEntry } from "../../worker/evals/suite-store.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Empty } from "../kit/empty.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { createPaging } from "../kit/paging.tsx";
import { createQuery } from "../kit/query.ts";
import { toastWithUndo } from "../kit/toast.ts";
import { setMainView } from "../state/layout.ts";
import { createTopic } from "../state/topic.ts";
import { CaseDialog } from "./case-dialog.tsx";
import { describeExpectation } from "./names.ts";
import { NewCases } from "./new-cases.tsx";
import { refresh } from "./state.ts";

export function CaseList(props: { entry: SuiteEntry }) {
  const suite = createQuery(
    () => props.entry,
    ({ id }) => worker.evals.suite(id),
  );
  const servers = createTopic("mcp-servers", []);
  const tools = createQuery(
    () => ({ ...props.entry, servers: servers() }),
    ({ id }) => worker.evals.rowTools(id),
    { quiet: true },
  );
  const [source, setSource] = createSignal<"paste" | "model">();
  const toggle = (wanted: "paste" | "model") => setSource(source() === wanted ? undefined : wanted);
  const cases = () => suite()?.cases ?? [];
  const { rows, More } = createPaging(cases);
  const [editing, setEditing] = createSignal<{ initial: Case; index?: number }>();
  const lacksAnswers = () =>
    suite()?.matching === "bfcl" && cases().every(({ expect }) => expect.calls?.length === 0);

  function add() {
    const last = cases().at(-1);
    const own = suite()?.tools || suite()?.server ? undefined : (last?.tools ?? []);
    setEditing({
      initial: {
        id: `case-${cases().length + 1}`,
        tools: own,
        messages: [{ role: "user", content: "" }],
        expect: { calls: [] },
      },
    });
  }

  async function remove(testCase: Case) {
    const { id } = props.entry;
    await worker.evals.removeCase(id, testCase.id);
    refresh();
    toastWithUndo(t`Deleted “${testCase.id}”.`, () =>
      worker.evals.saveCase(id, JSON.stringify(testCase)).then(refresh),
    );
  }

  return (
    <div class="stack">
      <div class="row wrap">
        <p class="case-list-about muted">{translate(suite()?.description ?? "")}</p>
        <Button
          small
          icon={ClipboardList}
          aria-expanded={source() === "paste" ? "true" : "false"}
          onClick={() => toggle("paste")}
        >{t`Paste questions`}</Button>
        <Button
          small
          icon={Sparkles}
          aria-expanded={source() === "model" ? "true" : "false"}
          onClick={() => toggle("model")}
        >{t`Draft with a model`}</Button>
        <Button small icon={Plus} onClick={add}>{t`Add a case`}</Button>
      </div>
      <FailureView failure={tools.failure()} quiet>
        <Button small onClick={() => setMainView("servers")}>{t`Open Servers`}</Button>
      </FailureView>
      <Show when={props.entry.id} keyed>
        {(id) => (
          <NewCases
            suiteId={id}
            source={source()}
            tools={tools() ?? []}
            onDone={() => setSource(undefined)}
          />
        )}
      </Show>
      <Show when={lacksAnswers()}>
        <Callout>{t`No answers came with these questions, so every case expects no call. If the set has an answer file, open both files together.`}</Callout>
      </Show>
      <Show
        when={props.entry.size > 0}
        fallback={
          <Empty
            icon={ListChecks}
            title={t`No cases yet`}
            text={t`Paste questions, let a model draft some, or choose “Save as test case” in the menu of any reply.`}
          />
        }
      >
        <div class="table-scroll">
          <table class="eval-table case-table">
            <thead>
              <tr>
                <th>{t`Case`}</th>
                <th>{t`Question`}</th>
                <th>{t`Expected`}</th>
                <th>
                  <span class="sr-only">{t`Actions`}</span>
                </th>
              </tr>
            </thead>
            <tbody>
              <For each={rows()} keyed={false}>
                {(row, index) => (
                  <tr>
                    <th scope="row" class="mono truncate" title={row().id}>
                      {row().id}
                    </th>
                    <td>
                      <div class="row">
                        <span class="grow truncate" dir="auto">
                          {row()
                            .messages.findLast(({ role }) => role === "user")
                            ?.content.slice(0, 200)}
                        </span>
                        <Show when={row().labelledBy}>
                          {(model) => <Badge title={model()}>{t`model-labelled`}</Badge>}
                        </Show>
                      </div>
                    </td>
                    <td class="mono truncate muted">{describeExpectation(row())}</td>
                    <td>
                      <div class="row">
                        <IconButton
                          small
                          icon={Pencil}
                          label={t`Edit ${row().id}`}
                          onClick={() => setEditing({ initial: row(), index })}
                        />
                        <IconButton
                          small
                          icon={Trash2}
                          label={t`Delete ${row().id}`}
                          onClick={() => remove(row())}
                        />
                      </div>
                    </td>
                  </tr>
                )}
              </For>
            </tbody>
          </table>
        </div>
        <More />
      </Show>
      <Show when={editing()} keyed>
        {({ initial, index }) => (
          <CaseDialog
            title={index === undefined ? t`Add a case` : t`Edit the case`}
            initial={initial}
            draftName={
              index === undefined ? [props.entry.id, "new case"] : [props.entry.id, "case", initial.id]
            }
            index={index}
            suiteId={props.entry.id}
            sharedTools={suite()?.server ? tools() : suite()?.tools}
            onClose={() => setEditing(undefined)}
          />
        )}
      </Show>
    </div>
  );
}
