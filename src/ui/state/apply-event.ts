import { applyRunChange, laneAt } from "../../worker/client.ts";
import type { ConversationEvent, ConversationView } from "../../worker/conversations/view.ts";

const KEPT_MESSAGES = 50;
/** They go in batches, since each time the chat has to be laid out at once. */
const MOST_MESSAGES = 60;

/** A long branch with only its end loaded, as if it had just been opened. A call keeps its results. */
export function withoutEarlier(view: ConversationView): ConversationView {
  const { messages, earlier } = view;
  if (messages.length < MOST_MESSAGES) return view;
  const from = messages.findLastIndex(
    ({ role }, at) => role !== "tool" && messages.length - at >= KEPT_MESSAGES,
  );
  return from > 0 ? { ...view, messages: messages.slice(from), earlier: earlier + from } : view;
}

/** The view after an event. Whatever the event leaves alone keeps its identity, so it is not drawn again. */
export function applyEvent(view: ConversationView, event: ConversationEvent): ConversationView {
  switch (event.type) {
    case "view": {
      const known = new Map(view.messages.map((message) => [message.id, message]));
      return {
        ...event.view,
        messages: event.view.messages.map((message) => known.get(message.id) ?? message),
      };
    }
    case "header":
      return { ...view, conversation: event.conversation };
    case "message": {
      const { message } = event;
      // The open lane moves on at once, or until its own event it would seem to be on another branch.
      const lane = laneAt(view.run, message.parentId);
      const run =
        lane && applyRunChange(view.run, { type: "lane", laneId: lane.id, change: { leafId: message.id } });
      return { ...view, messages: [...view.messages, message], following: undefined, run: run ?? view.run };
    }
    case "siblings": {
      const entries = event.ids.map((id) => [id, event.ids] as const);
      return { ...view, siblings: { ...view.siblings, ...Object.fromEntries(entries) } };
    }
    case "forks":
      return { ...view, hasFork: event.hasFork, following: event.following };
    case "deleted":
      return view;
    default:
      return { ...view, run: applyRunChange(view.run, event) };
  }
}
