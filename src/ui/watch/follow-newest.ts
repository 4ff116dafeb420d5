import { createEffect, createMemo, onSettled } from "solid-js";
import { worker } from "../../worker/client.ts";
import { readPreference, writePreference } from "../kit/preference.ts";
import { reportFailure } from "../kit/toast.ts";
import { conversationId, isRunning, messages, openConversation } from "../state/conversation.ts";
import { mainView, setMainView } from "../state/layout.ts";
import { draft } from "../state/message-draft.ts";
import { createTopic } from "../state/topic.ts";
import { watched } from "./state.ts";

/** The last conversation that this tab was offered, or `WAITING` before the first. A reload offers none twice. */
const OFFERED = "watch-offered";
const WAITING = "waiting";

/** Opens each conversation that the agent begins, unless the user is busy with something else. */
export function followNewest(): void {
  const offered = () => readPreference(OFFERED, "sessionStorage") ?? WAITING;
  const newestId = createMemo(() => watched()?.newestId);
  // It may be told of a moment before it is stored.
  const listRevision = createTopic("list-revision", 0);

  onSettled(() => {
    if (offered() === WAITING) setMainView("watch");
  });

  async function offer(id: string): Promise<void> {
    if (!(await worker.watch.isStored(id)) || id !== newestId() || id === offered()) return;
    const isWaiting = offered() === WAITING && mainView() === "watch";
    const isFollowing = conversationId() === offered() || messages().length === 0;
    const isBusy = isRunning() || draft().text !== "" || document.querySelector("dialog:modal") !== null;
    writePreference(OFFERED, id, "sessionStorage");
    if (!isWaiting && (!isFollowing || isBusy)) return;
    await openConversation(id);
    if (isWaiting) setMainView("chat");
  }

  createEffect(
    () => ({ id: newestId(), revision: listRevision() }),
    ({ id }) => {
      if (id !== undefined && id !== offered()) offer(id).catch(reportFailure);
    },
  );
}
