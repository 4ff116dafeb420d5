import { createSignal, type Signal } from "solid-js";
import { DraftStore } from "./draft-store.ts";
import { readPreference, writePreference } from "./preference.ts";

/**
 * What has been typed somewhere and not yet sent. It outlasts its field, its dialog and the page, and
 * goes only by `discard`: call that once it has been sent, or when the user presses Cancel.
 */
export interface Draft<Value> {
  /** Undefined while nothing has been typed. */
  value: () => Value | undefined;
  /** Takes what JSON can hold. */
  set: (value: Value) => void;
  discard: () => void;
}

/** First its owner, such as a conversation's id, and then which of the owner's fields it is. */
export type DraftName = [owner: string, ...field: string[]];

const LONGEST_PART = 100;

const revisions = new Map<string, Signal<number>>();

function revisionOf(name: string): Signal<number> {
  // oxlint-disable-next-line solid/reactivity -- The pair is kept whole, and taken apart where it is used.
  const revision = revisions.get(name) ?? createSignal(0);
  revisions.set(name, revision);
  return revision;
}

const store = new DraftStore(openStorage(), takeTabId(), (name) => revisionOf(name)[1]((count) => count + 1));

addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key !== null && oldValue !== null && newValue === null) store.removedElsewhere(key, oldValue);
});
/** An open tab puts back a draft that another has removed, so it has to be told when that is meant. */
const erasures = new BroadcastChannel("wireloupe-erased-drafts");
erasures.addEventListener("message", ({ data }: MessageEvent<string>) => store.erase(data));
addEventListener("beforeunload", (event) => {
  if (store.isAtRisk) event.preventDefault();
});

/** `storable` gives what may be written to disk, for a value that can hold a credential. The rest lasts for the visit. */
export function draftOf<Value>(
  parts: DraftName,
  storable: (value: Value) => Value | undefined = (value) => value,
): Draft<Value> {
  const name = nameOf(parts);
  return {
    value() {
      revisionOf(name)[0]();
      // Only `set` writes under this name.
      return store.read(name) as Value | undefined;
    },
    set: (value) => store.write(name, value, storable(value)),
    discard: () => store.write(name, undefined, undefined),
  };
}

export const hasDrafts = (owner: string): boolean => store.names(nameOf([owner])).length > 0;
export const moveDrafts = (from: string, to: string): void => store.move(nameOf([from]), nameOf([to]));

/** Removes the drafts whose names begin like this, in every tab. */
export function eraseDrafts(...start: DraftName): void {
  store.erase(nameOf(start));
  erasures.postMessage(nameOf(start));
}

/** As `storable`, for a draft that is likely to hold a credential somewhere. */
export const neverStored = (): undefined => undefined;

/** For `storable`. A key may be before an address's host, in its query, or a long part of its path. */
export const mayHoldKey = (address: string): boolean => /[?@#]|[^/]\/[^/]{20}/.test(address);

/** A name begins with the name of its owner, and has no line break. A part may be a whole request. */
function nameOf(parts: DraftName): string {
  return parts
    .map((part) => (part.length > LONGEST_PART ? `(${hashOf(part)})` : JSON.stringify(part)))
    .join("");
}

function hashOf(text: string): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

function openStorage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** The id is in session storage only between two pages, so a reload keeps it and a duplicated tab does not get it. */
function takeTabId(): string {
  const id = readPreference("tab", "sessionStorage") ?? Math.random().toString(36).slice(2);
  const take = () => writePreference("tab", undefined, "sessionStorage");
  take();
  addEventListener("pageshow", take);
  addEventListener("pagehide", () => writePreference("tab", id, "sessionStorage"));
  return id;
}
