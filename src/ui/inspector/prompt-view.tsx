import { createMemo, createSignal, For, Show } from "solid-js";
import type { SentBlock, SentMessage, SentPrompt } from "../../apis/sent-prompt.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import "./prompt-view.css";

const FIRST_SHOWN = 2;
const LAST_SHOWN = 40;

/** A request as people read it. The system prompt and the last `unfolded` messages start open. */
export function PromptView(props: { prompt: SentPrompt; unfolded: number }) {
  const [lastShown, setLastShown] = createSignal(LAST_SHOWN);
  const messages = createMemo(() => props.prompt.messages);
  const hidden = () => Math.max(0, messages().length - FIRST_SHOWN - lastShown());
  const tailStart = () => FIRST_SHOWN + hidden();
  const isOpen = (message: SentMessage, index: number) =>
    message.role === "system" || index >= messages().length - props.unfolded;
  return (
    <div class="stack snug">
      <Show when={props.prompt.tools.length > 0}>
        <div class="prompt-part" data-role="tools">
          <Disclosure
            summary={
              <Heading
                role={`tools (${props.prompt.tools.length})`}
                preview={props.prompt.tools.map(({ name }) => name).join(", ")}
              />
            }
          >
            <For each={props.prompt.tools} keyed={false}>
              {(tool) => (
                <Disclosure summary={<Heading role={tool().name} preview={tool().description} />}>
                  <CodeBlock text={JSON.stringify(JSON.parse(tool().json), null, 2)} language="json" wrap />
                </Disclosure>
              )}
            </For>
          </Disclosure>
        </div>
      </Show>
      <For each={messages().slice(0, FIRST_SHOWN)} keyed={false}>
        {(message, index) => <MessageView message={message()} open={isOpen(message(), index)} />}
      </For>
      <Show when={hidden() > 0}>
        <Button
          small
          repeats
          onClick={() => setLastShown(lastShown() * 3)}
        >{t`Show more of the ${hidden()} in between`}</Button>
      </Show>
      <For each={messages().slice(tailStart())} keyed={false}>
        {(message, index) => (
          <MessageView message={message()} open={isOpen(message(), tailStart() + index)} />
        )}
      </For>
    </div>
  );
}

function Heading(props: { role: string; preview: string }) {
  return (
    <>
      <strong class="mono truncate">{props.role}</strong>
      <span class="prompt-preview hint truncate">{props.preview.slice(0, 160)}</span>
    </>
  );
}

function MessageView(props: { message: SentMessage; open: boolean }) {
  const preview = () =>
    props.message.blocks
      .map((block) => `${block.kind === "call" ? block.name : ""} ${block.text.slice(0, 160)}`)
      .join(" ");
  return (
    <div class="prompt-part" data-role={props.message.role}>
      <Disclosure open={props.open} summary={<Heading role={props.message.role} preview={preview()} />}>
        <Show when={props.message.callId}>{(id) => <p class="muted mono truncate">{id()}</p>}</Show>
        <Show when={props.message.isError}>
          <p class="muted mono">{t`Marked as an error`}</p>
        </Show>
        <For each={props.message.blocks} keyed={false} fallback={<p class="hint">{t`No content.`}</p>}>
          {(block) => (
            <>
              <Show when={captionOf(block())}>
                {(caption) => <p class="muted mono truncate">{caption()}</p>}
              </Show>
              <Show when={block().text}>
                <CodeBlock text={block().text} wrap />
              </Show>
            </>
          )}
        </For>
      </Disclosure>
    </div>
  );
}

function captionOf(block: SentBlock): string | undefined {
  if (block.kind === "call") return t`Calls ${block.name}`;
  if (block.kind === "reasoning")
    return block.signed ? t`Reasoning, with its signed or encrypted form` : t`Reasoning`;
  return block.kind === "image" ? t`Image` : undefined;
}
