import { type Draft, draftOf } from "../kit/draft.ts";
import { conversationId } from "./conversation.ts";

/** A draft of the conversation that is open now. It stays that conversation's, whichever opens later. */
export function conversationDraft<Value>(...field: string[]): Draft<Value> {
  return draftOf([conversationId(), ...field]);
}
