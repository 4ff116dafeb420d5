import { ArrowLeft, ArrowRight, Download } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { LoggedMessage, RpcSummary } from "../../worker/mcp/view.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import type { Tone } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatDuration } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { createQuery } from "../kit/query.ts";
import { Toggle } from "../kit/toggle.tsx";
import { createTopic } from "../state/topic.ts";
import { saveFile } from "../transfer/save-file.ts";

const OUTCOMES: Record<RpcSummary["outcome"], { label: () => string; tone: Tone }> = {
  result: { label: () => t`result`, tone: "success" },
  error: { label: () => t`error`, tone: "danger" },
  notification: { label: () => t`notification`, tone: "neutral" },
  unanswered: { label: () => t`no answer`, tone: "warning" },
  listening: { label: () => t`subscription`, tone: "neutral" },
  cancelled: { label: () => t`cancelled`, tone: "warning" },
  stray: { label: () => t`no request`, tone: "danger" },
};

/** A server's requests with their answers, as they pass, newest first. */
export function TrafficTab(props: { serverId: string }) {
  const [query, setQuery] = createSignal("");
  const [onlyFaults, setOnlyFaults] = createSignal(false);
  const revision = createTopic("mcp-log-revision", 0);
  const traffic = createQuery(
    () => ({ id: props.serverId, filter: { query: query(), onlyFaults: onlyFaults() }, cause: revision() }),
    ({ id, filter }) => worker.mcp.traffic(id, filter),
    { quiet: true },
  );

  return (
    <div class="stack">
      <div class="row wrap">
        <input
          type="search"
          class="server-filter"
          aria-label={t`Filter by method, tool or content`}
          placeholder={t`Filter by method, tool or content`}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <Toggle label={t`Only faults`} checked={onlyFaults()} onChange={setOnlyFaults} />
        <Button
          icon={Download}
          disabled={!traffic()?.total}
          onClick={() => saveFile({ format: "traffic", id: props.serverId })}
        >{t`Download all`}</Button>
      </div>
      <Answer to={traffic}>
        {(found) => (
          <div class="mcp-rows">
            <For
              each={found().rows}
              keyed={({ serial }) => serial}
              fallback={
                <p class="hint">
                  {found().total > 0
                    ? t`Nothing fits this filter. Try fewer words.`
                    : t`Nothing has been sent yet. Switch the server on to see its traffic.`}
                </p>
              }
            >
              {(row) => (
                <Disclosure summary={<Summary row={row()} />}>
                  <Messages serverId={props.serverId} row={row()} />
                </Disclosure>
              )}
            </For>
          </div>
        )}
      </Answer>
    </div>
  );
}

function Summary(props: { row: RpcSummary }) {
  const isSent = () => props.row.direction === "sent";
  const outcome = () => OUTCOMES[props.row.outcome];
  return (
    <>
      <time class="server-wide small muted numeric">
        {new Date(props.row.at).toLocaleTimeString("en-GB")}
      </time>
      <Icon
        icon={isSent() ? ArrowRight : ArrowLeft}
        size={13}
        class={isSent() ? "server-sent" : "server-received"}
      />
      <span class="sr-only">{isSent() ? t`To the server` : t`From the server`}</span>
      <span class="mono truncate">{props.row.method}</span>
      <span class="grow mono muted truncate">{props.row.subject}</span>
      <span class="small muted numeric">
        {props.row.tookMs !== undefined && formatDuration(props.row.tookMs)}
      </span>
      <span class="server-outcome">
        <Badge tone={outcome().tone}>{outcome().label()}</Badge>
      </span>
    </>
  );
}

function Messages(props: { serverId: string; row: RpcSummary }) {
  const serial = createMemo(() => props.row.serial);
  const outcome = createMemo(() => props.row.outcome);
  const exchange = createQuery(
    () => ({ id: props.serverId, serial: serial(), cause: outcome() }),
    (asked) => worker.mcp.exchange(asked.id, asked.serial),
  );
  return (
    <div class="mcp-preview server-columns">
      <Message
        title={outcome() === "notification" ? t`notification` : t`Request`}
        logged={exchange()?.request}
      />
      <Message title={t`Response`} logged={exchange()?.answer} />
    </div>
  );
}

function Message(props: { title: string; logged: LoggedMessage | undefined }) {
  return (
    <Show when={props.logged}>
      {(logged) => (
        <div class="stack tight">
          <h3 class="eyebrow">{props.title}</h3>
          <CodeBlock text={logged().text} language="json" wrap />
          <Show when={logged().isCut}>
            <p class="hint">{t`Only the beginning is kept here. A call's whole result is on its card in the chat.`}</p>
          </Show>
        </div>
      )}
    </Show>
  );
}
