import { createSignal } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { worker } from "../../worker/client.ts";
import { draftOf, hasDrafts, moveDrafts } from "../kit/draft.ts";
import { conversation, conversationId } from "./conversation.ts";

/** What is in the message box. */
export interface MessageDraft {
  text: string;
  attachments: Part[];
}

interface Attached {
  parts: Part[];
  /** The names of those that were too large to last through a reload. */
  lost?: string[];
}

export const EMPTY: MessageDraft = { text: "", attachments: [] };

const SAVE_DELAY_MS = 400;
/** In characters. All drafts together have about five million. */
const ROOM_FOR_ATTACHMENTS = 1_500_000;

const textIn = (id: string) => draftOf<string>([id, "message"]);
const attachedIn = (id: string) => draftOf<Attached>([id, "attachments"], whatFits);

/** Where this tab has used the box, the text in the conversation's header is old or another tab's. */
const [touched, setTouched] = createSignal<ReadonlySet<string>>(new Set());
const saveTimers = new Map<string, ReturnType<typeof setTimeout>>();

/** What is written while a new conversation is on its way. */
const [early, setEarly] = createSignal<MessageDraft>();

export function draft(): MessageDraft {
  return early() ?? draftIn(conversationId());
}

export function draftIn(id: string): MessageDraft {
  const saved = id === conversationId() && !touched().has(id) ? conversation().draft : undefined;
  return {
    text: textIn(id).value() ?? saved ?? "",
    attachments: attachedIn(id).value()?.parts ?? EMPTY.attachments,
  };
}

export const lostAttachments = (): string[] => attachedIn(conversationId()).value()?.lost ?? [];

export function changeDraft(change: (draft: MessageDraft) => MessageDraft, meant?: string): void {
  if (meant === undefined && early()) return void setEarly((held) => held && change(held));
  const id = meant ?? conversationId();
  const before = draftIn(id);
  const { text, attachments } = change(before);
  setTouched((ids) => (ids.has(id) ? ids : new Set(ids).add(id)));
  if (text) textIn(id).set(text);
  else textIn(id).discard();
  if (text !== before.text) saveInHeader(id, text);
  if (attachments === before.attachments && text) return;
  if (attachments.length > 0) attachedIn(id).set({ parts: attachments });
  else attachedIn(id).discard();
}

/**
 * Empties the box for a conversation that is not open yet. Call the result once it is, to give it what
 * was typed.
 */
export function holdDraft(): () => void {
  setEarly((held) => held ?? EMPTY);
  return () => {
    const held = early();
    setEarly(undefined);
    if (held) changeDraft((own) => joinDrafts(own, held), conversationId());
  };
}

export function joinDrafts(first: MessageDraft, second: MessageDraft): MessageDraft {
  return {
    text: [first.text, second.text].filter(Boolean).join("\n"),
    attachments: [...first.attachments, ...second.attachments],
  };
}

/** Adds images, files or text to the message being written. */
export function attach(parts: Part[]): void {
  const texts = parts.flatMap((part) => (part.type === "text" ? [part.text] : []));
  changeDraft(({ text, attachments }) => ({
    text: [text, ...texts].filter(Boolean).join("\n\n"),
    attachments: [...attachments, ...parts.filter((part) => part.type !== "text")],
  }));
}

/** A conversation that had never been saved has a new id after a reload. This hands it what was typed there. */
export async function recoverDrafts(formerId: string | undefined, id: string): Promise<void> {
  if (formerId === undefined || formerId === id || !hasDrafts(formerId)) return;
  if ((await worker.conversations.binned()).some((binned) => binned.id === formerId)) return;
  moveDrafts(formerId, id);
  const text = textIn(id).value();
  if (text) saveInHeader(id, text);
}

/** The header's copy is what lists a conversation without messages, and what a snapshot holds. */
function saveInHeader(id: string, text: string): void {
  clearTimeout(saveTimers.get(id));
  const store = () => {
    saveTimers.delete(id);
    // The text is still in the box, and a stopped worker or a full disk has its own warning.
    worker.conversations.update(id, { draft: text }).catch(() => undefined);
  };
  saveTimers.set(id, setTimeout(store, text ? SAVE_DELAY_MS : 0));
}

function whatFits({ parts, lost = [] }: Attached): Attached {
  const stored: Required<Attached> = { parts: [], lost: [...lost] };
  let room = ROOM_FOR_ATTACHMENTS;
  for (const part of parts) {
    const size = part.type === "image" ? part.data.length : "text" in part ? part.text.length : 0;
    if (size > room) stored.lost.push(("name" in part && part.name) || part.type);
    else {
      stored.parts.push(part);
      room -= size;
    }
  }
  return stored;
}
