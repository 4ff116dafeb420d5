import { createSignal, onSettled, Show } from "solid-js";
import type { RecorderStatus } from "../../formats/recording/agent-settings.ts";
import type { WatchView as Watched } from "../../worker/watch/view.ts";
import { t } from "../i18n/index.ts";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatCount } from "../kit/format.ts";
import { Segmented } from "../kit/segmented.tsx";
import { AgentSetup } from "./agent-setup.tsx";
import { RequestTable } from "./request-table.tsx";
import { isWatching, watched, watchIfRecording } from "./state.ts";
import "./watch.css";

const UPSTREAMS = [
  { label: "OpenAI", value: "https://api.openai.com" },
  { label: "Anthropic", value: "https://api.anthropic.com" },
  { label: "DeepSeek", value: "https://api.deepseek.com" },
  { label: "Ollama", value: "http://localhost:11434" },
];

/** How to record an agent, and what has passed through the recorder. */
export default function WatchView() {
  onSettled(() => {
    if (!isWatching()) watchIfRecording();
  });
  return (
    <div class="watch stack">
      <Show when={watched()?.recorder && watched()} fallback={<Steps />}>
        {(view) => (
          <Show when={view().recorder}>{(recorder) => <Traffic view={view()} recorder={recorder()} />}</Show>
        )}
      </Show>
    </div>
  );
}

function Steps() {
  const [upstream, setUpstream] = createSignal(UPSTREAMS[0]!.value);
  return (
    <>
      <p class="watch-lead muted">{t`A small recorder stands between your agent and its model. Each turn appears here as it happens, with its request, its cost and its findings.`}</p>
      <section class="stack">
        <h3>{t`1. Start the recorder`}</h3>
        <p>{t`Its upstream is the address that your agent uses now, such as:`}</p>
        <div class="row">
          <Segmented label={t`Upstream`} options={UPSTREAMS} value={upstream()} onChange={setUpstream} />
        </div>
        <CodeBlock text={`wireloupe record --upstream ${upstream()}`} wrap />
        <p class="hint">{t`The command comes with Wireloupe's package. In its folder, or in a project that has installed it, put npx in front.`}</p>
      </section>
      <section class="stack">
        <h3>{t`2. Point your agent at it`}</h3>
        <AgentSetup upstream={upstream()} />
        <p class="hint">{t`The agent keeps its own key, which is passed on and never recorded.`}</p>
      </section>
      <section class="stack">
        <h3>{t`3. Open the page that it prints`}</h3>
        <p>{t`A browser cannot listen on a port, so the recorder serves this page itself.`}</p>
        <p class="hint">{t`Already have a transcript, a log or a trace? Drop the file anywhere on this page.`}</p>
      </section>
    </>
  );
}

function Traffic(props: { view: Watched; recorder: RecorderStatus }) {
  return (
    <>
      <Disclosure
        summary={<h3>{t`Point your agent at the recorder`}</h3>}
        open={props.view.requestCount === 0}
      >
        <div class="stack">
          <AgentSetup upstream={props.recorder.upstream} proxy={props.recorder.proxy} />
          <p class="hint">{t`The agent keeps its own key, which is passed on and never recorded.`}</p>
        </div>
      </Disclosure>
      <section class="stack">
        <h3>{t`Requests: ${formatCount(props.view.requestCount)}`}</h3>
        <Show
          when={props.view.requestCount > 0}
          fallback={
            <p class="muted">{t`None yet. The first conversation opens as soon as your agent sends a message.`}</p>
          }
        >
          <RequestTable requests={props.view.requests} isListening={props.view.state === "listening"} />
        </Show>
        <Show when={props.view.requestCount > props.view.requests.length}>
          <p class="hint">{t`These are the latest ${props.view.requests.length}. Earlier turns are in their conversations.`}</p>
        </Show>
        <p class="hint watch-file">
          {t`Recorded in`} <code>{props.recorder.file}</code>
        </p>
      </section>
    </>
  );
}
