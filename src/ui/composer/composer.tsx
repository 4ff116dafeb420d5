import { ArrowUp, FileText, FileUp, Paperclip, Plug, Square, X } from "lucide";
import { createEffect, createMemo, createSignal, For, onSettled, Show } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";
import { isComposing } from "../kit/is-composing.ts";
import { Menu } from "../kit/menu.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { changeSettings, conversationId, isRunning, settings } from "../state/conversation.ts";
import { attach, changeDraft, draft } from "../state/message-draft.ts";
import { COMPOSER_ID, offerComposer } from "../state/navigate.ts";
import { attachFiles, pickFiles } from "./attach-files.ts";
import { hasContent, isBusy, isQueued, openQuestion, sendDraft, stopRun, unqueue } from "./sending.ts";
import "./composer.css";

const McpAttach = onDemand(() => import("../mcp/mcp-attach.tsx"));

export function Composer() {
  const [browsingMcp, setBrowsingMcp] = createSignal(false);
  const [dropping, setDropping] = createSignal(false);
  let box!: HTMLTextAreaElement;

  // Written only when it differs, since any write would end an input method's composition.
  createEffect(
    () => draft().text,
    (text) => {
      if (box.value !== text) box.value = text;
    },
  );
  const due = createMemo(() => isQueued() && !isBusy());
  createEffect(due, (isDue) => {
    if (isDue) queueMicrotask(sendDraft);
  });
  // Coming back to a conversation must not send anything.
  createEffect(conversationId, () => unqueue(), { defer: true });
  onSettled(() => queueMicrotask(offerComposer));

  function placeholder() {
    if (openQuestion()) return t`Answer the question`;
    return settings().mode === "plan"
      ? t`Describe what to plan. Only read-only tools are offered.`
      : t`Write to the agent`;
  }

  function takeFiles(event: Event, data: DataTransfer | null) {
    if (!data?.files.length) return;
    event.preventDefault();
    void attachFiles([...data.files]);
  }

  return (
    <div
      class={["composer", { dropping: dropping() }]}
      onDragOver={(event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        setDropping(true);
      }}
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        setDropping(false);
        takeFiles(event, event.dataTransfer);
      }}
    >
      <Show when={draft().attachments.length > 0}>
        <ul class="composer-attachments plain-list row wrap">
          <For each={draft().attachments}>
            {(part) => (
              <AttachmentChip
                part={part}
                onRemove={() =>
                  changeDraft((old) => ({
                    ...old,
                    attachments: old.attachments.filter((other) => other !== part),
                  }))
                }
              />
            )}
          </For>
        </ul>
      </Show>
      <textarea
        ref={box}
        id={COMPOSER_ID}
        rows="2"
        dir="auto"
        enterkeyhint="send"
        aria-label={t`Message`}
        placeholder={placeholder()}
        onInput={() => changeDraft((old) => ({ ...old, text: box.value }))}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
          event.preventDefault();
          sendDraft();
        }}
        onPaste={(event) => {
          // Office programs put a picture of the copied text beside the text itself.
          if (!event.clipboardData?.types.includes("text/rtf")) takeFiles(event, event.clipboardData);
        }}
      />
      <div class="composer-controls row">
        <Menu
          iconOnly
          icon={Paperclip}
          label={t`Attach`}
          items={[
            { label: t`Images or text files`, icon: FileUp, onSelect: pickFiles },
            { label: t`An MCP resource or prompt`, icon: Plug, onSelect: () => setBrowsingMcp(true) },
          ]}
        />
        <Segmented
          label={t`Mode`}
          options={[
            { value: "plan", label: t`Plan`, title: t`The model may only read, and answers with a plan` },
            { value: "act", label: t`Act`, title: t`The model may use every tool that is switched on` },
          ]}
          value={settings().mode}
          onChange={(mode) => void changeSettings({ mode })}
        />
        <span class="composer-queue grow row hint" role="status">
          <Show when={isQueued()}>
            <span class="truncate">{t`Queued`}</span>
            <Button small variant="ghost" onClick={unqueue}>{t`Cancel`}</Button>
          </Show>
        </span>
        <Show when={isRunning()}>
          <Button
            class="stop"
            icon={Square}
            onClick={() => {
              stopRun();
              offerComposer();
            }}
          >
            {t`Stop`}
          </Button>
        </Show>
        <Show when={!isRunning() || hasContent()}>
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={t`Send`}
            disabled={!hasContent()}
            onClick={sendDraft}
          />
        </Show>
      </div>
      <Show when={browsingMcp()}>
        <McpAttach
          onAttach={(parts) => {
            attach(parts);
            setBrowsingMcp(false);
            offerComposer();
          }}
          onClose={() => setBrowsingMcp(false)}
        />
      </Show>
    </div>
  );
}

function AttachmentChip(props: { part: Part; onRemove: () => void }) {
  const name = () => ("name" in props.part && props.part.name) || t`Image`;
  return (
    <li class="attachment-chip row">
      {props.part.type === "image" ? (
        <img src={`data:${props.part.mediaType};base64,${props.part.data}`} alt="" />
      ) : (
        <Icon icon={FileText} />
      )}
      <span class="truncate">{name()}</span>
      <IconButton small icon={X} label={t`Remove ${name()}`} onClick={props.onRemove} />
    </li>
  );
}
