import { untrack } from "solid-js";
import { type Draft, draftOf } from "../kit/draft.ts";
import { conversationId } from "./conversation.ts";

/** A draft of the conversation that is open now. It stays that conversation's, whichever opens later. */
export function conversationDraft<Value>(...field: string[]): Draft<Value> {
  return draftOf([conversationId(), ...field]);
}

/** The same for an editor, which stays with the thing that it was opened for. */
export function editorDraft<Value>(...field: string[]): Draft<Value> {
  return untrack(() => conversationDraft(...field));
}
