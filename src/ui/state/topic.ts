import { type Accessor, createSignal, getOwner, onCleanup } from "solid-js";
import { watch } from "../../worker/client.ts";
import type { Topics } from "../../worker/topics.ts";

/** A topic's latest value. Inside a component, it is followed until the component goes. */
export function createTopic<Topic extends keyof Topics, Initial = Topics[Topic]>(
  topic: Topic,
  initial: Initial,
): Accessor<Topics[Topic] | Initial> {
  const [latest, setLatest] = createSignal<{ value: Topics[Topic] | Initial }>({ value: initial });
  // What a worker said of itself, such as that a run is under way, ended with it.
  const stopHearing = watch("worker-state", () => setLatest({ value: initial }));
  const stop = watch(topic, (value) => setLatest({ value: value as Topics[Topic] }));
  if (getOwner()) for (const undo of [stop, stopHearing]) onCleanup(undo);
  return () => latest().value;
}
