import { createMemo, createRoot, createSignal, flush } from "solid-js";
import type { Settings } from "../../agent/settings.ts";
import { laneAt, watch, worker } from "../../worker/client.ts";
import type { BranchPage, ConversationView } from "../../worker/conversations/view.ts";
import { hasDrafts } from "../kit/draft.ts";
import { readPreference, writePreference } from "../kit/preference.ts";
import { reportFailure } from "../kit/toast.ts";
import { applyEvent, withoutEarlier } from "./apply-event.ts";

interface PageView extends ConversationView {
  /** Changes whenever the open branch does, other than by growing. */
  edition: number;
  /** A part of the branch before `messages`, which the chat shows in their place. */
  stretch?: Omit<BranchPage, "siblings">;
}

/** The view as of the last event. Signals show a write only after a microtask; this shows it at once. */
let current: PageView | undefined;
const [published, publish] = createSignal<PageView>();

/** Changes to the settings that the worker has not confirmed, so that controls answer at once. */
const [unconfirmed, setUnconfirmed] = createSignal<{ id: string; change: Partial<Settings> }[]>([]);

let arriving: Promise<void> | undefined;

/** While a branch is being opened at some message, its end is not drawn first. */
let switches = 0;

/** Each says whether earlier messages are in use. While none is, a growing branch lets go of them. */
const readers = new Set<() => boolean>();

/** Returns the function that stops. */
export function keepEarlierWhile(isReading: () => boolean): () => void {
  readers.add(isReading);
  return () => void readers.delete(isReading);
}

function show(view: PageView): void {
  current = view;
  if (switches === 0) publish(view);
}

/** One piece of the view, which wakes its readers only when it changes. The page is drawn once there is a view. */
function select<Value>(
  read: (view: PageView) => Value,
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
/** What the chat draws: that end, or a stretch from further up. */
export const shownMessages = select((view) => (view.stretch ?? view).messages);
export const earlierCount = select((view) => (view.stretch ?? view).earlier);
export const laterCount = select(({ stretch, earlier, messages }) =>
  stretch ? earlier + messages.length - stretch.earlier - stretch.messages.length : 0,
);
export const branchEdition = select((view) => view.edition);
export const siblings = select((view) => view.siblings);
export const following = select((view) => view.following);
export const hasBranches = select((view) => view.hasFork || view.following !== undefined);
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

/** Replaces the given keys of a conversation's settings, by default the open one's. It reports its own failure. */
export async function changeSettings(change: Partial<Settings>, meant?: string): Promise<void> {
  if (arriving && meant === undefined) await arriving;
  if (!current) return;
  const entry = { id: meant ?? current.conversation.id, change };
  setUnconfirmed((all) => [...all, entry]);
  await worker.conversations.changeSettings(entry.id, change).catch(reportFailure);
  setUnconfirmed((all) => all.filter((other) => other !== entry));
}

/** Without an id, or with one that is gone, a new conversation opens. */
export async function openConversation(id?: string): Promise<void> {
  keepIfTypedIn();
  await worker.conversations.open(id);
}

/** A conversation without messages is not listed for its forms' drafts, which nothing would then lead back to. */
function keepIfTypedIn(): void {
  if (!current || current.messages.length > 0 || !hasDrafts(current.conversation.id)) return;
  // It may just have been deleted.
  worker.conversations.update(current.conversation.id, { kept: true }).catch(() => undefined);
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
  const shown = () => (current?.stretch ?? current)?.messages ?? [];
  const [first] = shown();
  if (!current || !first) return;
  const page = await worker.conversations.earlier(current.conversation.id, first.id);
  if (shown()[0] === first) show(withPage(current, { ...page, messages: [...page.messages, ...shown()] }));
}

export async function loadLater(): Promise<void> {
  const last = current?.stretch?.messages.at(-1);
  if (!current || !last) return;
  const { messages, siblings } = await worker.conversations.later(current.conversation.id, last.id);
  const { stretch } = current;
  if (stretch?.messages.at(-1) !== last) return;
  show(withPage(current, { ...stretch, messages: [...stretch.messages, ...messages], siblings }));
}

/** Has the chat show a message, on whichever branch. Undefined if another conversation has opened meanwhile. */
export async function loadAround(
  messageId: string,
): Promise<{ conversationId: string; edition: number } | undefined> {
  if (!current) return undefined;
  const { id } = current.conversation;
  if (current.messages.some((message) => message.id === messageId)) showEnd();
  else {
    const page = await worker.conversations.around(id, messageId);
    if (!page || current.conversation.id !== id) return undefined;
    show(withPage(current, page));
  }
  return { conversationId: id, edition: current.edition };
}

/** Opens the path last taken through a message, and has the chat show that message. `onShow` takes effect in the same frame. */
export async function loadBranch(
  messageId: string,
  onShow: (place: { conversationId: string; edition: number }) => void,
): Promise<void> {
  if (!current) return;
  const { id } = current.conversation;
  let page: BranchPage | undefined;
  switches++;
  try {
    page = await worker.conversations.switchBranch(id, messageId);
  } finally {
    switches--;
    show(page && current.conversation.id === id ? withPage(current, page) : current);
  }
  if (current.conversation.id === id) onShow({ conversationId: id, edition: current.edition });
}

export function showEnd(): void {
  if (current?.stretch) show({ ...current, stretch: undefined });
}

/** A page that reaches the loaded end joins it. Any other is shown by itself. */
function withPage(view: PageView, { messages, earlier, ...page }: BranchPage): PageView {
  const siblings = { ...page.siblings, ...view.siblings };
  const missing = Math.max(0, view.earlier - earlier);
  if (messages.length < missing) return { ...view, siblings, stretch: { messages, earlier } };
  const joined = [...messages.slice(0, missing), ...view.messages];
  return { ...view, siblings, stretch: undefined, messages: joined, earlier: view.earlier - missing };
}

watch("conversation", (event) => {
  const edition = (current?.edition ?? 0) + 1;
  if (current?.conversation.id === event.conversationId) {
    if (event.type === "deleted") return void openConversation().catch(reportFailure);
    const sheds =
      event.type === "message" && !current.stretch && ![...readers].some((isReading) => isReading());
    const view = applyEvent(sheds ? withoutEarlier(current) : current, event);
    show(event.type === "view" ? { ...view, edition } : { ...current, ...view });
  } else if (event.type === "view") {
    writePreference("open", event.conversationId, "sessionStorage");
    writePreference("open", event.conversationId);
    show({ ...event.view, edition });
  }
});
