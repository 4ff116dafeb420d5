import { createSignal } from "solid-js";
import { worker } from "../../worker/client.ts";
import { reportFailure } from "../kit/toast.ts";
import { createTopic } from "../state/topic.ts";

/** In the page's address, so that a reload goes on watching. */
const PARAMETER = "watch";

export const [isWatching, setWatching] = createSignal(new URLSearchParams(location.search).has(PARAMETER));

export const watched = createTopic("watch", undefined);

/** Starts to watch if a recorder serves this page. */
export function watchIfRecording(): void {
  worker.watch.isServedByRecorder().then((isServed) => {
    if (!isServed) return;
    const url = new URL(location.href);
    url.searchParams.set(PARAMETER, "");
    history.replaceState(history.state, "", url);
    setWatching(true);
  }, reportFailure);
}
