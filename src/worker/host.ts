import type { Model } from "../agent/model.ts";
import type { ModelChoice, Settings } from "../agent/settings.ts";
import type { Tool } from "../agent/tool.ts";
import type { Sessions } from "./conversations/sessions.ts";
import type { Workspace } from "./conversations/workspace.ts";
import type { Features } from "./features.ts";
import type { ApprovalRequest, Ask } from "./pending.ts";
import type { Profile } from "./profile/profile.ts";
import type { Publish } from "./topics.ts";

/** The services that every feature gets. */
export interface Host {
  sessions: Sessions;
  profile: Profile;
  publish: Publish;
  ask: Ask;
  /** Another feature, loaded on first use. */
  feature<Name extends keyof Features>(name: Name): Promise<Features[Name]>;
}

/** Makes the model of one kind of choice. It sends nothing and loads nothing until it streams. */
export type ModelSource<Kind extends ModelChoice["kind"]> = (
  choice: Extract<ModelChoice, { kind: Kind }>,
  scope: { conversationId?: string },
) => Promise<Model>;

export interface ToolScope {
  conversationId: string;
  settings: Settings;
  workspace: Workspace;
}

/** A tool that exists for a conversation, whether or not it is switched on. */
export interface AvailableTool {
  tool: Tool;
  source: "built-in" | "user" | "mcp";
  onByDefault: boolean;
  /** Whether a call waits for the user. A choice in the profile's `approvals` overrides all but `always`. */
  asks: "no" | "yes" | "always";
  /** The key of that choice. It names what would run: the server's address, or the script's text. */
  grantKey: string;
  /** What a call would do to a file, shown with its approval. */
  preview?(input: unknown): Promise<ApprovalRequest["change"]>;
}

/** Asked before every turn, so it should answer from what it already knows. */
export type ToolSource = (scope: ToolScope) => Promise<{
  tools: AvailableTool[];
  serverInstructions?: Record<string, string>;
}>;
