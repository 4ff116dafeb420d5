import { Check, Cpu, Hand, type IconNode, MessageSquare, Plug, Radio, Server, Telescope } from "lucide";
import { flush, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { modelName } from "../chat/names.ts";
import { sendDraft } from "../composer/sending.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";
import { settings } from "../state/conversation.ts";
import { openModelDialog, setMainView, setPageDialog } from "../state/layout.ts";
import { attach, draft } from "../state/message-draft.ts";
import { focusComposer } from "../state/navigate.ts";
import { isImporting, receive } from "../transfer/receive.ts";
import "./welcome.css";

/** What an empty conversation shows: the two steps to a first tool call, and the doors to the other jobs. */
export function Welcome() {
  const samples = () => [t`What time is it in Shanghai?`, t`Is it warmer in Lisbon or in Tokyo right now?`];

  function ask(text: string) {
    // Something of the user's own in the box is not sent for them.
    const alone = draft().text.trim() === "" || draft().text === text;
    if (draft().text !== text) attach([{ type: "text", text }]);
    flush();
    if (alone) sendDraft();
    else focusComposer();
  }

  return (
    <div class="welcome stack">
      <div class="stack">
        <h2>{t`See what your agent really sends`}</h2>
        <p class="muted">{t`Chat with a model that uses tools. Switch between two protocols as you go, and open any turn to read its request, its raw reply and its cost.`}</p>
      </div>
      <ol class="welcome-steps plain-list">
        <li class={{ done: settings().model !== undefined }}>
          <span class="welcome-number" aria-hidden="true">
            {settings().model ? <Icon icon={Check} size={13} /> : "1"}
          </span>
          <Show
            when={settings().model}
            fallback={
              <div class="stack">
                <h3>{t`Choose a model`}</h3>
                <div class="welcome-choices">
                  <Choice
                    onClick={() => openModelDialog("web-llm")}
                    icon={Cpu}
                    title={t`In this browser`}
                    text={t`No key, no server. One download, then it runs on this device.`}
                  />
                  <Choice
                    onClick={() => openModelDialog("endpoint")}
                    icon={Server}
                    title={t`At an endpoint`}
                    text={t`OpenAI, Anthropic, DeepSeek, Ollama or any compatible server.`}
                  />
                </div>
              </div>
            }
          >
            {(model) => (
              <div class="row">
                <h3 class="truncate">{modelName(model())}</h3>
                <Button small variant="ghost" onClick={() => openModelDialog()}>{t`Change`}</Button>
              </div>
            )}
          </Show>
        </li>
        <li>
          <span class="welcome-number" aria-hidden="true">
            2
          </span>
          <div class="stack">
            <h3>{t`Ask something that needs a tool`}</h3>
            <div class="row wrap">
              <For each={samples()}>
                {(sample) => (
                  <Button class="welcome-sample" icon={MessageSquare} onClick={() => ask(sample)}>
                    {sample}
                  </Button>
                )}
              </For>
            </div>
          </div>
        </li>
      </ol>
      <div class="welcome-foot row wrap">
        <span class="muted">{settings().model ? t`Or` : t`No model at hand?`}</span>
        <ExampleButton />
        <Button
          variant="ghost"
          icon={Hand}
          onClick={() => openModelDialog("by-hand")}
        >{t`Play the model yourself`}</Button>
      </div>
      <div class="welcome-doors welcome-choices">
        <Choice
          icon={Radio}
          title={t`Watch your own agent`}
          text={t`Record Claude Code, Codex, Cline or your own code as it runs.`}
          onClick={() => setMainView("watch")}
        />
        <Choice
          icon={Plug}
          title={t`Test an MCP server`}
          text={t`Call its tools by hand, then see whether a model picks them.`}
          onClick={addServer}
        />
      </div>
    </div>
  );
}

function addServer(): void {
  setMainView("servers");
  setPageDialog({ name: "mcp-server" });
}

function Choice(props: { icon: IconNode; title: string; text: string; onClick: () => void }) {
  return (
    <button type="button" class="welcome-choice" onClick={() => props.onClick()}>
      <strong class="row">
        <Icon icon={props.icon} size={17} />
        {props.title}
      </strong>
      <span class="muted">{props.text}</span>
    </button>
  );
}

function ExampleButton() {
  return (
    <Button
      variant="ghost"
      icon={Telescope}
      busy={isImporting()}
      onClick={() => receive([{ read: () => worker.transfer.addExample() }])}
    >
      {t`Explore a recorded run`}
    </Button>
  );
}
