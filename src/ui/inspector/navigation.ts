import { createSignal } from "solid-js";
import type { Place } from "../../worker/inspector/views.ts";
import { conversationId } from "../state/conversation.ts";
import { inspectTurn } from "../state/layout.ts";

export type Section = "request" | "response" | "cost" | "timeline" | "findings" | "next";

/** It outlasts the turn, so that stepping through turns compares like with like. */
export const [section, setSection] = createSignal<Section>("request");

export function placeOf(messageId: string): Place {
  return { conversationId: conversationId(), messageId };
}

/** The next request is the one view that says nothing of the turn. */
export function showExchange(messageId: string): void {
  setSection((open) => (open === "next" ? "request" : open));
  inspectTurn(messageId);
}

let sought = "";

/** Opens the turn's request with these words marked. */
export function findInRequest(words: string): void {
  sought = words;
  setSection("request");
}

/** For the request's view, as it opens. */
export function takeSought(): string {
  const words = sought;
  sought = "";
  return words;
}

export function showFindings(messageId: string): void {
  setSection("findings");
  inspectTurn(messageId);
}
