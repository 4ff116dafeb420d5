import { createSignal } from "solid-js";
import { watch } from "../../worker/client.ts";
import type { Comparison } from "../../worker/compare/view.ts";
import { conversationId } from "../state/conversation.ts";

// Held here and not in the view, which may be closed while the columns stream.
const [comparisons, setComparisons] = createSignal<Record<string, Comparison>>({});

/** The latest comparison of the open conversation. */
export const comparison = (): Comparison | undefined => comparisons()[conversationId()];

watch("compare", (event) => {
  setComparisons((all) => {
    if (event.type === "started") return { ...all, [event.comparison.conversationId]: event.comparison };
    const before = all[event.conversationId];
    if (!before) return all;
    const columns = before.columns.map((column) =>
      column.laneId === event.column.laneId ? event.column : column,
    );
    return { ...all, [event.conversationId]: { ...before, columns } };
  });
});

watch("worker-state", () => setComparisons({}));
