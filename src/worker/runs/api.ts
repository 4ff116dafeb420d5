import type { Part } from "../../agent/message.ts";
import type { ModelChoice, Settings } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";

/**
 * Each call resolves once the run has begun and its input is in the history. The `conversation`
 * topic tells the rest: a failure ends up in `conversation.lastRun`, and also in `turn.failure`
 * when a request failed. A call rejects only when nothing was added.
 */
export interface RunsApi {
  /** Adds a user message, clears the draft and runs. It is also how guidance is given. */
  send(id: string, content: Part[]): Promise<void>;
  /** Goes on from the end of the branch. After a failed turn, that turn becomes a side branch. */
  resume(id: string): Promise<void>;
  /** Runs an assistant message's turn again as a new branch, after changing these settings. */
  regenerate(id: string, messageId: string, change?: Partial<Settings>): Promise<void>;
  /** Also stops a run that another tab owns. */
  stop(id: string): Promise<void>;
  /** The model's context limit, if it is known without a request. */
  contextLimit(choice: ModelChoice): Promise<number | undefined>;
  /** The tools that are switched on, with their own descriptions. */
  enabledTools(id: string): Promise<ToolDefinition[]>;
}
