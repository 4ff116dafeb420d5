import { createSignal } from "solid-js";
import type { LivePart } from "../../agent/live-reply.ts";
import { applyDelta, watch } from "../../worker/client.ts";
import type { Comparison } from "../../worker/compare/view.ts";

// Held here and not in the view, which may be closed while the columns stream.
const [comparison, setComparison] = createSignal<Comparison>();
const [replies, setReplies] = createSignal<Record<number, LivePart[]>>({});

export { comparison };

export function liveReplyOf(index: number): LivePart[] {
  return replies()[index] ?? [];
}

watch("compare", (event) => {
  if (event.type === "started") {
    setComparison(event.comparison);
    setReplies({});
  } else if (event.type === "column") {
    setComparison((now) => now && { ...now, columns: now.columns.with(event.index, event.column) });
    setReplies((all) => ({ ...all, [event.index]: [] }));
  } else {
    setReplies((all) => {
      const parts = (all[event.index] ?? []).map(copyOf);
      for (const delta of event.deltas) applyDelta(parts, delta);
      return { ...all, [event.index]: parts };
    });
  }
});

watch("worker-state", () => setComparison(undefined));

/** `applyDelta` works in place, and only a new object is drawn again. */
function copyOf(part: LivePart): LivePart {
  return part.type === "tool-call"
    ? { ...part, parameters: part.parameters.map((it) => ({ ...it })) }
    : { ...part };
}
