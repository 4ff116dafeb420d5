import type { JsonObject } from "../../agent/json.ts";
import type { FiledMessage } from "../capture/captured-message.ts";

/** How one framework writes a message. It is recognised wherever a list of messages is found. */
export interface MessageShape {
  /** Whether an entry of a list can only be of this shape. */
  owns(entry: JsonObject): boolean;
  read(entry: JsonObject): FiledMessage[];
  /** A reply takes several entries, so adjacent ones of the assistant's are one reply. */
  splitsReplies?: boolean;
}
