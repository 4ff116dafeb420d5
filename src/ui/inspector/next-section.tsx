import { createMemo, createSignal, For, Show } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { worker } from "../../worker/client.ts";
import { formatName } from "../chat/names.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Badge } from "../kit/badge.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { createQuery } from "../kit/query.ts";
import { Toggle } from "../kit/toggle.tsx";
import { conversationId, messages, settings } from "../state/conversation.ts";
import { draft } from "../state/message-draft.ts";
import { createTopic } from "../state/topic.ts";
import { tokenLabel } from "./labels.ts";
import { PromptView } from "./prompt-view.tsx";
import { TokenBar, TokenTable } from "./token-bar.tsx";

/** The request that sending the draft would make, under both protocols. */
export function NextSection() {
  const servers = createTopic("mcp-servers", []);
  const [exact, setExact] = createSignal(false);
  const requests = createQuery(
    () => ({ id: conversationId(), draft: draft(), after: [messages(), settings(), servers()] }),
    ({ id, draft: { text, attachments } }) => {
      const written: Part[] = text.trim() ? [{ type: "text", text }] : [];
      return worker.inspector.nextRequests(id, [...written, ...attachments]);
    },
    { quiet: true },
  );
  const largest = createMemo(() => Math.max(...(requests() ?? []).map(({ breakdown }) => breakdown.total)));

  return (
    <Answer to={requests}>
      {(both) => (
        <div class="stack">
          <div class="row">
            <p class="hint grow">{t`The next request, with your draft. Not sent yet.`}</p>
            <Toggle label="JSON" checked={exact()} onChange={setExact} />
          </div>
          <div class="next-requests">
            <For each={both()} keyed={false}>
              {(request) => (
                <div class="next-request">
                  <div class="row">
                    <h3 class="truncate">{formatName(request())}</h3>
                    <Show when={request().protocol === settings().protocol}>
                      <Badge tone="accent">{t`in use`}</Badge>
                    </Show>
                  </div>
                  <p class="next-total numeric">{t`${tokenLabel(request().breakdown.total, true)} tokens`}</p>
                  <TokenBar breakdown={request().breakdown} scale={largest()} />
                  <div class="stack tight">
                    <TokenTable breakdown={request().breakdown} />
                    <Show when={request().willCompact}>
                      <p class="hint">{t`This is near the limit, so the history will be compacted first.`}</p>
                    </Show>
                  </div>
                  <Show when={exact()} fallback={<PromptView prompt={request().prompt} unfolded={1} />}>
                    <div>
                      <CodeBlock text={request().body} wrap />
                    </div>
                  </Show>
                </div>
              )}
            </For>
          </div>
        </div>
      )}
    </Answer>
  );
}
