import { ArrowDown } from "lucide";
import { createEffect, createMemo, lazy, onSettled, Show } from "solid-js";
import { callsInText } from "../../protocols/catalogue.ts";
import { attachFiles } from "../composer/attach-files.ts";
import { Composer } from "../composer/composer.tsx";
import { t } from "../i18n/index.ts";
import { Boundary, onDemand } from "../kit/boundary.tsx";
import { IconButton } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Toasts } from "../kit/toasts.tsx";
import {
  conversation,
  conversationId,
  damagedCount,
  earlierCount,
  following,
  isRunning,
  keepEarlierWhile,
  laterCount,
  messages,
  settings,
  showEnd,
} from "../state/conversation.ts";
import { coveredByDrawer } from "../state/layout.ts";
import { forgetRevealed, revealed } from "../state/revealed.ts";
import { createTopic } from "../state/topic.ts";
import { Welcome } from "../welcome/welcome.tsx";
import { AddressConsent } from "./address-consent.tsx";
import { ChatHeader } from "./chat-header.tsx";
import { createScrollFollower } from "./scroll-follower.ts";
import "./chat.css";

const Transcript = lazy(() => import("./transcript.tsx"));
const Announcer = onDemand(() => import("./announcer.tsx"));
const ServerNotices = onDemand(() => import("../mcp/server-notices.tsx"));
const MissingServers = onDemand(() => import("../transfer/missing-servers.tsx"));
const EngineStatus = onDemand(() => import("../local/engine-status.tsx"));

/** Images that are dropped on the chat are attached. Other files are left for the page to import. */
function claimImages(event: DragEvent): boolean {
  const files = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
  if (files.length === 0 || !files.every(({ type }) => type.startsWith("image/"))) return false;
  event.preventDefault();
  return true;
}

/** Whether the focus or a selection is in an element, as a keyboard's or a screen reader's place is. */
function isInUse(element: Element): boolean {
  const selection = getSelection();
  const isSelected = selection?.type === "Range" && element.contains(selection.anchorNode);
  return isSelected || element.contains(document.activeElement);
}

export function Chat() {
  let scroller!: HTMLDivElement;
  let log!: HTMLDivElement;
  const servers = createTopic("mcp-servers", []);
  const isEmpty = createMemo(() => messages().length === 0 && !isRunning() && !following());
  const follower = createScrollFollower(
    () => ({ scroller, content: log }),
    () => !isEmpty(),
    () => laterCount() === 0,
  );
  function goToEnd() {
    forgetRevealed();
    showEnd();
    follower.follow();
  }
  const localModel = () => {
    const { model } = settings();
    return model?.kind === "web-llm" || model?.kind === "gguf" ? model : undefined;
  };

  // Opening a conversation and starting a run both mean that the user wants to see its end.
  // The example is read from its top, which says what model made it.
  const isExample = createMemo(() => conversation().origin?.format === "example");
  createEffect(
    () => ({ id: conversationId(), fromTop: isExample(), place: revealed() }),
    ({ id, fromTop, place }, before) => {
      if (place) follower.release();
      else if (id !== before?.id && fromTop) follower.rewind();
      else if (id !== before?.id || before.place) goToEnd();
    },
  );
  createEffect(
    isRunning,
    (running) => {
      if (running) goToEnd();
    },
    { defer: true },
  );
  onSettled(() => keepEarlierWhile(() => !follower.isFollowing() || isInUse(log)));
  createEffect(earlierCount, (count, before = count) => {
    if (count > before) follower.keepUp();
  });

  return (
    <>
      <ChatHeader />
      <div
        ref={scroller}
        class="chat-scroller"
        onDragOver={claimImages}
        onDrop={(event) => {
          if (claimImages(event)) void attachFiles([...(event.dataTransfer?.files ?? [])]);
        }}
      >
        <Show when={isEmpty()}>
          <Welcome />
        </Show>
        {/* Silent, or it would read out every token. The announcer speaks for it. */}
        <div ref={log} class="chat-log stack" role="log" aria-label={t`Conversation`} aria-live="off">
          <Show when={damagedCount() > 0}>
            <Callout tone="warning">{t`Stored messages that could not be read and are left out: ${damagedCount()}.`}</Callout>
          </Show>
          <Show when={!isEmpty() && conversationId()} keyed>
            {(_id) => (
              <Boundary>
                <Transcript />
              </Boundary>
            )}
          </Show>
        </div>
      </div>
      <div class="chat-foot stack snug">
        <Show when={!follower.isAtEnd() && !isEmpty()}>
          <IconButton
            class="chat-to-end"
            variant={undefined}
            icon={ArrowDown}
            label={t`Jump to the end`}
            onClick={goToEnd}
          />
        </Show>
        {/* Above the message box, so that its buttons stay under the pointer. */}
        {!coveredByDrawer() && <Toasts />}
        <AddressConsent />
        <Show when={servers().some((server) => server.failure)}>
          <ServerNotices />
        </Show>
        <Show when={!isEmpty() && conversationId()} keyed>
          {(id) => <MissingServers id={id} />}
        </Show>
        <Show when={localModel()}>
          {(model) => <EngineStatus model={model()} inText={callsInText(settings())} />}
        </Show>
        <Composer />
        <Show when={!isEmpty()}>
          <Announcer />
        </Show>
      </div>
    </>
  );
}
