import { ArrowLeft, ArrowRight } from "lucide";
import { createEffect, createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { LogEntry } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatDuration } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { reportFailure } from "../kit/toast.ts";
import { createTopic } from "../state/topic.ts";

const MAX_SHOWN = 300;

/** A server's JSON-RPC messages as they pass, newest first. */
export function TrafficView(props: { serverId: string }) {
  const [entries, setEntries] = createSignal<LogEntry[]>([]);
  const revision = createTopic("mcp-log-revision", 0);
  let latestSerial = 0;

  async function catchUp(serverId: string) {
    const fresh = (await worker.mcp.log(serverId, latestSerial)).filter(
      ({ serial }) => serial > latestSerial,
    );
    latestSerial = fresh.at(-1)?.serial ?? latestSerial;
    setEntries((earlier) => [...fresh.toReversed(), ...earlier].slice(0, MAX_SHOWN));
  }

  createEffect(
    () => [props.serverId, revision()] as const,
    ([serverId]) => void catchUp(serverId).catch(reportFailure),
  );

  return (
    <div class="mcp-rows">
      <For
        each={entries()}
        fallback={
          <p class="hint">{t`Nothing has been sent yet. Switch the server on to see its traffic.`}</p>
        }
      >
        {(entry) => (
          <Disclosure summary={<Summary entry={entry} />}>
            <div class="mcp-preview stack tight">
              <CodeBlock text={entry.text} language="json" wrap />
              <Show when={entry.isCut}>
                <p class="hint">{t`Only the beginning is kept here. A call's whole result is on its card in the chat.`}</p>
              </Show>
            </div>
          </Disclosure>
        )}
      </For>
    </div>
  );
}

function Summary(props: { entry: LogEntry }) {
  const isSent = () => props.entry.direction === "sent";
  const kind = () =>
    ({ request: t`request`, notification: t`notification`, result: t`result`, error: t`error` })[
      props.entry.kind
    ];
  return (
    <>
      <Icon
        icon={isSent() ? ArrowRight : ArrowLeft}
        size={13}
        class={isSent() ? "mcp-sent" : "mcp-received"}
      />
      <span class="sr-only">{isSent() ? t`To the server` : t`From the server`}</span>
      <span class="mono truncate">{props.entry.method}</span>
      <span class="grow mono muted truncate">{props.entry.subject}</span>
      <span class="small muted numeric">
        {props.entry.tookMs !== undefined && formatDuration(props.entry.tookMs)}
      </span>
      <span class="mcp-kind">
        <Badge tone={props.entry.kind === "error" ? "danger" : "neutral"}>{kind()}</Badge>
      </span>
      <time class="mcp-time small muted numeric">{new Date(props.entry.at).toLocaleTimeString("en-GB")}</time>
    </>
  );
}
