import { For, Show, untrack } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { draftOf } from "../kit/draft.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { createQuery } from "../kit/query.ts";
import { ModelButton } from "../models/model-button.tsx";
import { openConversation, settings } from "../state/conversation.ts";
import { setMainView } from "../state/layout.ts";
import {
  draftCases,
  type DraftingRequest,
  failureOfDrafting,
  progressOf,
  requestsOf,
  stepsLeft,
  stopDrafting,
} from "./new-rows.ts";
import { ProgressRow } from "./progress-row.tsx";

const chosenModel = draftOf<ModelChoice>(["evaluation", "drafting model"]);

function subjectOf({ tool, forbidden }: DraftingRequest): string {
  if (tool === null) return t`No call`;
  return forbidden ? `${tool}, ${t`not ${forbidden}`}` : tool;
}

export function DraftingPanel(props: { suiteId: string; tools: ToolDefinition[] }) {
  const id = untrack(() => props.suiteId);
  const model = () => chosenModel.value() ?? settings().model;
  const steps = createQuery(
    () => props.tools,
    async (tools) => (tools.length > 0 ? worker.drafting.steps(id) : []),
    { quiet: true },
  );
  const left = () => stepsLeft(id, steps() ?? []);
  const requests = () => requestsOf(id).value() ?? [];

  function start() {
    const choice = model();
    if (choice) void draftCases(id, left(), choice);
  }

  async function open(request: DraftingRequest) {
    await openConversation(
      await worker.drafting.openRequest(id, request.id, t`Drafting: ${subjectOf(request)}`),
    );
    setMainView("chat");
  }

  return (
    <>
      <p class="muted">
        {props.tools.length === 0
          ? t`This suite has no tools to draft for. Make it follow a server, in its menu.`
          : t`A model writes questions for each tool, for look-alike tools, and for no call. No tool runs. Read them before you add them: they are marked as model-labelled.`}
      </p>
      <Show
        when={progressOf(id)}
        fallback={
          <Show when={left().length > 0}>
            <div class="row wrap">
              <ModelButton model={model()} onChoose={chosenModel.set} />
              <Button
                variant={requests().length > 0 ? undefined : "primary"}
                disabled={!model()}
                onClick={start}
              >
                {requests().length > 0 ? t`Draft what is missing` : t`Draft cases`}
              </Button>
              <p class="hint">{t`Requests that it will send: ${left().length}`}</p>
            </div>
          </Show>
        }
      >
        {(progress) => (
          <ProgressRow
            progress={progress()}
            onStop={() => stopDrafting(id)}
          >{t`Request ${progress().done + 1} of ${progress().total}`}</ProgressRow>
        )}
      </Show>
      <FailureView failure={failureOfDrafting(id) ?? steps.failure()} />
      <Show when={requests().length > 0}>
        <Disclosure class="small" summary={t`Requests sent: ${requests().length}`}>
          <ul class="drafting-requests row wrap">
            <For each={requests()} keyed={(request) => request.id}>
              {(request) => (
                <li>
                  <Button small variant="ghost" onClick={() => open(request())}>
                    {t`${subjectOf(request())}: ${request().count} kept`}
                  </Button>
                </li>
              )}
            </For>
          </ul>
        </Disclosure>
      </Show>
    </>
  );
}
