import { ArrowUp, CornerDownLeft, FileUp, Paperclip, Plug, Square } from "lucide";
import { createEffect, createSignal, onSettled, Show } from "solid-js";
import { isCapture } from "../../worker/client.ts";
import { ChatModelButton } from "../chat/model-button.tsx";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { isComposing } from "../kit/is-composing.ts";
import { Menu } from "../kit/menu.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { changeSettings, isRunning, settings, conversation } from "../state/conversation.ts";
import { isPhone } from "../state/layout.ts";
import { attach, changeDraft, draft, lostAttachments } from "../state/message-draft.ts";
import { COMPOSER_ID, offerComposer } from "../state/navigate.ts";
import { attachFiles, pickFiles } from "./attach-files.ts";
import { AttachmentList } from "./attachment-list.tsx";
import { hasContent, isQueued, openQuestion, sendDraft, stopRun, unqueue } from "./sending.ts";
import "./composer.css";

const McpAttach = onDemand(() => import("../mcp/mcp-attach.tsx"));

/** For a browser without `field-sizing`. */
function fitToText(box: HTMLTextAreaElement): void {
  if (CSS.supports("field-sizing", "content")) return;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

export function Composer() {
  const [browsingMcp, setBrowsingMcp] = createSignal(false);
  const [dropping, setDropping] = createSignal(false);
  let box!: HTMLTextAreaElement;

  // Written only when it differs, since any write would end an input method's composition.
  createEffect(
    () => draft().text,
    (text) => {
      if (box.value !== text) box.value = text;
      fitToText(box);
    },
  );
  onSettled(() => queueMicrotask(offerComposer));

  function placeholder() {
    if (openQuestion()) return t`Answer the question`;
    if (isCapture(conversation().origin)) return t`Go on with your own model. The agent does not get this.`;
    return settings().mode === "plan"
      ? t`Describe what to plan. Only read-only tools are offered.`
      : t`Write to the agent`;
  }

  function breakLine() {
    box.setRangeText("\n", box.selectionStart, box.selectionEnd, "end");
    box.focus();
    changeDraft((old) => ({ ...old, text: box.value }));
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
      <AttachmentList
        parts={draft().attachments}
        onRemove={(part) =>
          changeDraft((old) => ({ ...old, attachments: old.attachments.filter((other) => other !== part) }))
        }
      />
      <Show when={lostAttachments().length > 0}>
        <p class="composer-lost field-error">{t`Too large to last through a reload, so attach again: ${lostAttachments().join(", ")}`}</p>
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
        <Show when={isPhone() && !isQueued()}>
          <ChatModelButton />
        </Show>
        <span class="composer-queue grow row hint" role="status">
          <Show when={isQueued()}>
            <span class="truncate">{t`Queued`}</span>
            <Button small variant="ghost" onClick={() => unqueue()}>{t`Cancel`}</Button>
          </Show>
        </span>
        <IconButton
          repeats
          class="composer-new-line"
          icon={CornerDownLeft}
          label={t`New line`}
          // The box keeps the focus, and so the keyboard stays up.
          onMouseDown={(event) => event.preventDefault()}
          onClick={breakLine}
        />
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
