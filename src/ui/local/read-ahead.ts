import { type Accessor, createEffect, createMemo, createSignal, onSettled } from "solid-js";
import { worker } from "../../worker/client.ts";
import { conversationId, settings } from "../state/conversation.ts";
import { draft } from "../state/message-draft.ts";
import { COMPOSER_ID } from "../state/navigate.ts";

/** Typing asks again after this long, since a server's tools may have come or the engine become free. */
const ASK_EVERY_MS = 1000;

/**
 * Has the model read its prompt while a message is being typed. A draft that was restored does not
 * count: a model that crashes the tab would then crash it after every reload.
 */
export function createReadAhead(isStored: Accessor<boolean>): void {
  const [typedAt, setTypedAt] = createSignal<number>();
  const onInput = ({ target, timeStamp }: Event) => {
    if (!(target instanceof Element) || target.id !== COMPOSER_ID) return;
    setTypedAt((last = -Infinity) => (timeStamp - last < ASK_EVERY_MS ? last : timeStamp));
  };
  onSettled(() => {
    document.addEventListener("input", onInput);
    return () => document.removeEventListener("input", onInput);
  });

  const isWriting = createMemo(() => isStored() && typedAt() !== undefined && draft().text !== "");
  createEffect(
    () => isWriting() && { id: conversationId(), typedAt: typedAt(), settings: settings() },
    (writing) => {
      // Sending the message reports whatever is wrong.
      if (writing) void worker.runs.readAhead(writing.id).catch(() => {});
    },
  );
}
