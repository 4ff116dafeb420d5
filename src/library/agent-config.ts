import type { RunResult, RunUsage } from "../agent/events.ts";
import type { Awaitable, Hooks, ToolPolicy } from "../agent/hooks.ts";
import type { Approval } from "../agent/loop/run-options.ts";
import type { Message, Part } from "../agent/message.ts";
import type { Mode, ProtocolName, Sampling, ToolChoice } from "../agent/settings.ts";
import type { Tool, ToolDefinition } from "../agent/tool.ts";
import type { DialectName } from "../protocols/catalogue.ts";
import type { PublicEvent } from "./public-events.ts";

export interface AgentSnapshot {
  agentId: string;
  agentRole?: string;
  runId?: string;
  status: "idle" | "running" | RunResult["status"];
  iteration: number;
  systemPrompt: string;
  /** Those that are switched on. */
  tools: ToolDefinition[];
  messages: Message[];
  /** The ids of the calls that have no result yet. */
  pendingToolCalls: string[];
  usage: RunUsage;
  lastError?: string;
}

interface WithSnapshot {
  /** The agent's state at that moment. It is copied only when read. */
  readonly snapshot: AgentSnapshot;
}

export type AgentRunResult = RunResult & Pick<AgentSnapshot, "agentId" | "agentRole">;

export type AgentEvent = PublicEvent & WithSnapshot;

export interface AgentHooks extends Hooks<WithSnapshot> {
  /** Gets the events one at a time. The run waits for it before each request and tool, and at its end. */
  onEvent?(event: AgentEvent): unknown;
}

export interface PluginParts {
  tools?: readonly Tool[];
  hooks?: AgentHooks;
}

export interface AgentPlugin extends PluginParts {
  name: string;
  /** Describes the plugin. It grants and withholds nothing. */
  manifest?: { capabilities?: readonly string[] };
  /** Called once, before the agent's first request. */
  setup?(context: {
    agentId: string;
    agentRole?: string;
    systemPrompt: string;
  }): Awaitable<PluginParts | void>;
}

export interface ApprovalQuestion {
  agentId: string;
  iteration: number;
  toolCallId: string;
  toolName: string;
  server?: string;
  input: unknown;
  policy: ToolPolicy;
}

/** A message whose id and time may be left to the agent. */
export type MessageInput = Partial<Omit<Message, "content">> & {
  role: Message["role"];
  content: string | Part[];
};

export type AgentInput = string | MessageInput | readonly MessageInput[];

/** Everything about an agent but its model. */
export interface AgentOptions extends PluginParts {
  agentId?: string;
  agentRole?: string;
  /** `native` unless set. */
  protocol?: ProtocolName;
  /** How XML mode writes calls; `cline` unless set. */
  dialect?: DialectName;
  systemPrompt?: string;
  plugins?: readonly AgentPlugin[];
  initialMessages?: readonly MessageInput[];
  /** Requests in one run; 25 unless set. */
  maxIterations?: number;
  completionPolicy?: {
    requireCompletionTool?: boolean;
    /** Returns text for the model to keep a run going that would otherwise end. */
    completionGuard?(): Awaitable<string | undefined | void>;
  };
  /** By tool name, over `*`. */
  toolPolicies?: Record<string, ToolPolicy>;
  /** Asked for tools without `autoApprove`. If it is missing or throws, the call is denied. */
  requestToolApproval?(question: ApprovalQuestion): Awaitable<Approval>;
  /** `plan` offers only tools marked `readOnly`. */
  mode?: Mode;
  /** No argument repair and no other dialects. */
  strict?: boolean;
  /** In XML mode, holds calls to a grammar where the provider is `llamacpp`. On unless set. */
  constrainCalls?: boolean;
  /** A forced call holds for a run's first request. */
  toolChoice?: ToolChoice;
  modelOptions?: Sampling;
  /** In tokens, where the endpoint does not tell. */
  contextLimit?: number;
  /** Characters of a tool's result that the model gets. */
  resultLimit?: number;
  xmlTemplate?: string;
}
