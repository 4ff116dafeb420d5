import type { Settings } from "../agent/settings.ts";
import type { Tool } from "../agent/tool.ts";
import type { ConversationStore } from "./conversations/conversation-store.ts";
import type { ToolScope } from "./conversations/workspace.ts";
import type { ApprovalRequest, Ask } from "./pending.ts";
import type { Profile } from "./profile/profile.ts";
import type { Publish } from "./topics.ts";

/** The services that every feature gets. */
export interface Host {
  conversations: ConversationStore;
  profile: Profile;
  publish: Publish;
  ask: Ask;
  /** This worker's one instance of a feature, made on first use. */
  feature<Instance>(create: Feature<Instance>): Instance;
  /** The same, from an `import()` of a feature that should not be fetched with its caller. */
  lazyFeature<Instance>(load: () => Promise<{ default: Feature<Instance> }>): Promise<Instance>;
}

/** The default export of a `feature.ts`. The page calls the instance's `api`; other members serve other features. */
export type Feature<Instance> = (host: Host) => Instance;

/** A tool that exists for a conversation, whether or not it is switched on. */
export interface AvailableTool {
  tool: Tool;
  source: "built-in" | "user" | "mcp";
  onByDefault: boolean;
  /** Whether a call waits for the user. A choice in the profile's `approvals` overrides all but `always`. */
  asks: "no" | "yes" | "always";
  /** The key of that choice. It names what would run: the server's address, or the script's text. */
  grantKey: string;
  /** The code of a tool that a user wrote, shown with its approval. */
  script?: string;
  /** The same tool as it is now, or `undefined` if it is gone. A tool that cannot change has none. */
  current?(settings: Settings): Promise<AvailableTool | undefined>;
  /** What a call would do to a file, shown with its approval. */
  preview?(input: unknown): Promise<ApprovalRequest["change"]>;
}

/** Asked before every turn, so it should answer from what it already knows. */
export type ToolSource = (scope: ToolScope) => Promise<{
  tools: AvailableTool[];
  serverInstructions?: Record<string, string>;
}>;
