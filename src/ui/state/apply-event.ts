import type { LivePart } from "../../agent/live-reply.ts";
import { applyDelta } from "../../worker/client.ts";
import type { ConversationEvent, ConversationView } from "../../worker/conversations/view.ts";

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
      const { message, siblings } = event;
      return {
        ...view,
        messages: [...view.messages, message],
        ...(siblings && { siblings: { ...view.siblings, [message.id]: siblings } }),
        ...(view.run?.turn?.messageId === message.id && { run: { ...view.run, turn: undefined }, reply: [] }),
      };
    }
    case "run": {
      const sameTurn = event.run?.turn?.messageId === view.run?.turn?.messageId;
      return { ...view, run: event.run, reply: sameTurn ? view.reply : [] };
    }
    case "deltas": {
      const reply = view.reply.map(copyPart);
      for (const delta of event.deltas) applyDelta(reply, delta);
      return { ...view, reply };
    }
    case "deleted":
      return view;
  }
}

function copyPart(part: LivePart): LivePart {
  if (part.type !== "tool-call") return { ...part };
  return { ...part, parameters: part.parameters.map((parameter) => ({ ...parameter })) };
}
