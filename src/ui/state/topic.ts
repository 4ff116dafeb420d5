import { type Accessor, createSignal, getOwner, onCleanup } from "solid-js";
import { watch } from "../../worker/client.ts";
import type { Topics } from "../../worker/topics.ts";

/** A topic's latest value. Inside a component, it is followed until the component goes. */
export function createTopic<Topic extends keyof Topics, Initial = Topics[Topic]>(
  topic: Topic,
  initial: Initial,
): Accessor<Topics[Topic] | Initial> {
  const [latest, setLatest] = createSignal<{ value: Topics[Topic] | Initial }>({ value: initial });
  const stop = watch(topic, (value) => setLatest({ value: value as Topics[Topic] }));
  if (getOwner()) onCleanup(stop);
  return () => latest().value;
}
