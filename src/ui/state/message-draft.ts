import { createSignal } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { worker } from "../../worker/client.ts";
import { readPreference, writePreference } from "../kit/preference.ts";
import { conversation, conversationId } from "./conversation.ts";

export interface Draft {
  text: string;
  attachments: Part[];
}

const SAVE_DELAY_MS = 400;

/** Drafts touched in this tab, by conversation. They outrank the stored ones, which lag behind. */
const [drafts, setDrafts] = createSignal<Record<string, Draft>>({});
const saveTimers = new Map<string, ReturnType<typeof setTimeout>>();

/** What is written while a new conversation is on its way. */
const [early, setEarly] = createSignal<Draft>();

export function draft(): Draft {
  return early() ?? ownDraft();
}

function ownDraft(): Draft {
  return drafts()[conversationId()] ?? { text: conversation().draft ?? "", attachments: [] };
}

export function changeDraft(change: (draft: Draft) => Draft, meant?: string): void {
  if (meant === undefined && early()) return void setEarly((held) => held && change(held));
  const id = meant ?? conversationId();
  const stored = ownDraft();
  setDrafts((all) => {
    const before = all[id] ?? stored;
    const after = change(before);
    if (after.text !== before.text) save(id, after.text);
    return { ...all, [id]: after };
  });
}

/**
 * Empties the box for a conversation that is not open yet. Call the result once it is, to give it what
 * was typed.
 */
export function holdDraft(): () => void {
  setEarly((held) => held ?? { text: "", attachments: [] });
  return () => {
    const held = early();
    setEarly(undefined);
    if (held) changeDraft((own) => joinDrafts(own, held), conversationId());
  };
}

export function joinDrafts(first: Draft, second: Draft): Draft {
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

/** The tab's own storage takes every keystroke at once, which covers a reload before the database has it. */
function save(id: string, text: string): void {
  writePreference("draft", text ? `${id} ${text}` : undefined, "sessionStorage");
  clearTimeout(saveTimers.get(id));
  const store = () => {
    saveTimers.delete(id);
    // The text is still in the box, and a stopped worker or a full disk has its own warning.
    worker.conversations.update(id, { draft: text }).catch(() => undefined);
  };
  saveTimers.set(id, setTimeout(store, text ? SAVE_DELAY_MS : 0));
}

/** Puts back what was being typed in a conversation, which has a new id if it had never been saved. */
export function recoverDraft(formerId: string | undefined): void {
  const kept = readPreference("draft", "sessionStorage");
  if (formerId === undefined || !kept?.startsWith(`${formerId} `)) return;
  changeDraft((draft) => ({ ...draft, text: kept.slice(formerId.length + 1) }));
}
