import { createSignal } from "solid-js";

/** The assistant's turn that the next comparison replays. Without one, it sends a new message. */
export const [replayedId, setReplayedId] = createSignal<string>();
