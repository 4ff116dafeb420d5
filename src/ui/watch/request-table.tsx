import { For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { WatchedRequest } from "../../worker/watch/view.ts";
import { language, t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { formatDuration } from "../kit/format.ts";
import { Spinner } from "../kit/icon.tsx";
import { toast } from "../kit/toast.ts";
import { openConversation } from "../state/conversation.ts";
import { inspectTurn, setMainView } from "../state/layout.ts";
import { reveal } from "../state/revealed.ts";

const KINDS: Record<WatchedRequest["kind"], () => string> = {
  turn: () => t`Turn`,
  "sub-agent": () => t`Sub-agent`,
  "side-request": () => t`Side request`,
  "token-count": () => t`Token count`,
  unread: () => t`Passed on unread`,
};

export function RequestTable(props: { requests: WatchedRequest[]; isListening: boolean }) {
  return (
    <table class="watch-requests numeric">
      <thead>
        <tr>
          <th scope="col">#</th>
          <th scope="col" class="roomy">{t`Sent at`}</th>
          <th scope="col">{t`Request`}</th>
          <th scope="col">{t`Kind`}</th>
          <th scope="col" class="roomy">{t`Model`}</th>
          <th scope="col">{t`Status`}</th>
          <th scope="col" class="roomy">{t`Time`}</th>
        </tr>
      </thead>
      <tbody>
        <For each={props.requests} keyed={(request) => request.number}>
          {(request) => <RequestRow request={request()} isListening={props.isListening} />}
        </For>
      </tbody>
    </table>
  );
}

function RequestRow(props: { request: WatchedRequest; isListening: boolean }) {
  const address = () => `${props.request.method} ${props.request.path}`;
  return (
    <tr>
      <td class="muted">{props.request.number}</td>
      <td class="muted roomy">
        {new Date(props.request.at).toLocaleTimeString(language(), { hour12: false })}
      </td>
      <td class="watch-address" title={address()}>
        <Show when={props.request.conversationId} fallback={<span class="muted">{address()}</span>}>
          {(id) => (
            <Button small variant="ghost" onClick={() => showRequest(id(), props.request.messageId)}>
              <span class="truncate">{address()}</span>
            </Button>
          )}
        </Show>
      </td>
      <td>{KINDS[props.request.kind]()}</td>
      <td class="roomy watch-model">{props.request.modelId}</td>
      <td>
        <span class="row">
          <Show when={props.request.status}>
            {(status) => <Badge tone={status() >= 400 ? "danger" : "neutral"}>{status()}</Badge>}
          </Show>
          <Show when={props.request.brokenBy}>
            {(side) => <Badge tone="warning">{side() === "agent" ? t`Aborted` : t`Broke off`}</Badge>}
          </Show>
          <Show when={props.request.ms === undefined && props.isListening}>
            <Spinner size={13} />
          </Show>
        </span>
      </td>
      <td class="roomy">{props.request.ms !== undefined && formatDuration(props.request.ms)}</td>
    </tr>
  );
}

async function showRequest(conversationId: string, messageId: string | undefined): Promise<void> {
  await worker.watch.restore(conversationId);
  if (!(await worker.watch.isStored(conversationId)))
    return toast(t`That conversation was deleted, and is being brought back into the list.`);
  await openConversation(conversationId);
  if (messageId !== undefined) await reveal(messageId);
  setMainView("chat");
  if (messageId !== undefined) inspectTurn(messageId);
}
