import { createMemo, createRoot, createSignal, flush } from "solid-js";
import type { Settings } from "../../agent/settings.ts";
import { laneAt, watch, worker } from "../../worker/client.ts";
import type { ConversationView } from "../../worker/conversations/view.ts";
import { readPreference, writePreference } from "../kit/preference.ts";
import { reportFailure } from "../kit/toast.ts";
import { applyEvent } from "./apply-event.ts";

/** The view as of the last event. Signals show a write only after a microtask; this shows it at once. */
let current: ConversationView | undefined;
const [published, publish] = createSignal<ConversationView>();

/** Changes to the settings that the worker has not confirmed, so that controls answer at once. */
const [unconfirmed, setUnconfirmed] = createSignal<{ id: string; change: Partial<Settings> }[]>([]);

let arriving: Promise<void> | undefined;

function show(view: ConversationView): void {
  current = view;
  publish(view);
}

/** One piece of the view, which wakes its readers only when it changes. The page is drawn once there is a view. */
function select<Value>(
  read: (view: ConversationView) => Value,
  equals?: (a: Value, b: Value) => boolean,
): () => Value {
  const selected = createRoot(() =>
    createMemo(
      () => {
        const view = published();
        return view && { value: read(view) };
      },
      { equals: (a, b) => a !== undefined && b !== undefined && (equals ?? Object.is)(a.value, b.value) },
    ),
  );
  return () => {
    const held = selected();
    if (!held) throw new Error("No conversation is open yet.");
    return held.value;
  };
}

// All of these are plain data, safe to pass to the worker.
export const conversation = select((view) => view.conversation);
export const conversationId = select((view) => view.conversation.id);
/** The loaded end of the open branch. */
export const messages = select((view) => view.messages);
export const earlierCount = select((view) => view.earlier);
export const siblings = select((view) => view.siblings);
export const damagedCount = select((view) => view.damaged);
export const isRunning = select((view) => view.run !== undefined);
export const runsElsewhere = select((view) => view.run?.elsewhere === true);
const lanes = select((view) => view.run?.lanes);
export const laneById = (id: string | undefined) => lanes()?.find((lane) => lane.id === id);
const openLaneOf = (view: ConversationView) => laneAt(view.run, view.messages.at(-1)?.id);
/** The lane that continues the open branch. It changes with every batch of deltas; `liveTurn` does not. */
export const openLane = select(openLaneOf);
export const runsOnOtherBranch = select((view) => Boolean(view.run?.lanes.length) && !openLaneOf(view));
export const liveTurn = select((view) => openLaneOf(view)?.turn);

export const settings = select(
  // oxlint-disable-next-line solid/reactivity -- `select` calls it inside a memo.
  ({ conversation }): Settings =>
    unconfirmed()
      .filter(({ id }) => id === conversation.id)
      .reduce((merged, { change }) => ({ ...merged, ...change }), conversation.settings),
  (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b),
);

/** Replaces the given keys of the open conversation's settings. It reports its own failure. */
export async function changeSettings(change: Partial<Settings>): Promise<void> {
  if (arriving) await arriving;
  if (!current) return;
  const entry = { id: current.conversation.id, change };
  setUnconfirmed((all) => [...all, entry]);
  await worker.conversations.changeSettings(entry.id, change).catch(reportFailure);
  setUnconfirmed((all) => all.filter((other) => other !== entry));
}

/** Without an id, or with one that is gone, a new conversation opens. */
export async function openConversation(id?: string): Promise<void> {
  await worker.conversations.open(id);
}

/** Settles once the new conversation that the user asked for is open. Undefined if none is on its way. */
export const newArrival = (): Promise<void> | undefined => arriving;

/** Whatever the user does from now on is meant for the new conversation, though the old one is still drawn. */
export function startConversation(onOpen: () => void): void {
  arriving ??= openConversation()
    .catch(reportFailure)
    .then(() => {
      arriving = undefined;
      flush();
      onOpen();
    });
}

/** What this tab had open, or for a new tab what any tab opened last. */
export function lastOpenId(): string | undefined {
  return readPreference("open", "sessionStorage") ?? readPreference("open");
}

export async function loadEarlier(): Promise<void> {
  const first = current?.messages[0];
  if (!current || !first) return;
  const page = await worker.conversations.earlier(current.conversation.id, first.id);
  if (current.messages[0] !== first) return;
  show({
    ...current,
    messages: [...page.messages, ...current.messages],
    siblings: { ...page.siblings, ...current.siblings },
    earlier: page.earlier,
  });
}

watch("conversation", (event) => {
  if (current?.conversation.id === event.conversationId) {
    if (event.type === "deleted") openConversation().catch(reportFailure);
    else show(applyEvent(current, event));
  } else if (event.type === "view") {
    writePreference("open", event.conversationId, "sessionStorage");
    writePreference("open", event.conversationId);
    show(event.view);
  }
});
