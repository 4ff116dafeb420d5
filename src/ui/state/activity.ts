import type { Pending } from "../../worker/pending.ts";
import { createTopic } from "./topic.ts";

/** Everything that waits for the user, in any conversation. */
export const pendingRecords = createTopic("pending", [] as Pending[]);

/** The conversations with a run under way in this tab. */
export const runningIds = createTopic("running", [] as string[]);
