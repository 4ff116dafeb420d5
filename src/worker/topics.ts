import type { Failure } from "../agent/failure.ts";
import type { ConversationEvent } from "./conversations/view.ts";
import type { Pending } from "./pending.ts";

/** What the worker tells the page, by topic. A feature adds its own by augmenting this interface. */
export interface Topics {
  /** A change to the open conversation. A stream: only `conversations.open` gives the whole. */
  conversation: ConversationEvent;
  /** Counts changes to the list of conversations, in any tab. Ask `conversations.list` again. */
  "list-revision": number;
  /** The conversations with a run under way in this tab. */
  running: string[];
  /** Everything that waits for the user, oldest first. */
  pending: Pending[];
  /** Why changes are not being saved; `undefined` once they are again. */
  "storage-failure": Failure | undefined;
}

export type Publish = <Topic extends keyof Topics>(topic: Topic, value: Topics[Topic]) => void;
