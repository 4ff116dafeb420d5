import type { RunResult } from "./events.ts";
import type { Message, ToolCallPart } from "./message.ts";
import type { FinishReason } from "./model.ts";
import type { Sampling } from "./settings.ts";
import type { Tool } from "./tool.ts";

export type Awaitable<Value> = Value | Promise<Value>;

/** `stop` ends the run as aborted. */
export interface StopControl {
  stop?: boolean;
  reason?: string;
}

export interface HookRequest {
  systemPrompt: string;
  messages: readonly Message[];
  tools: readonly Tool[];
  options: Sampling;
}

export interface ToolResult {
  output: unknown;
  isError?: boolean;
}

/** Both are true unless set. */
export interface ToolPolicy {
  enabled?: boolean;
  autoApprove?: boolean;
}

interface CallContext {
  tool: Tool;
  toolCall: ToolCallPart;
  input: unknown;
}

/** Text for the model, added to the history before the next request. */
interface AppendContext {
  appendContext?: string;
}

/** What each hook receives, and what it may return. */
export interface HookPoints {
  beforeRun: { context: object; control: StopControl & AppendContext };
  /** Its changes hold for this request only. */
  beforeModel: { context: { request: HookRequest }; control: StopControl & Partial<HookRequest> };
  afterModel: { context: { assistantMessage: Message; finishReason: FinishReason }; control: StopControl };
  beforeTool: {
    context: CallContext;
    control: StopControl & AppendContext & { skip?: boolean; input?: unknown; policy?: ToolPolicy };
  };
  afterTool: {
    context: CallContext & { result: ToolResult; startedAt: Date; endedAt: Date; durationMs: number };
    control: StopControl & AppendContext & { result?: ToolResult };
  };
  afterRun: { context: { result: RunResult }; control: object };
}

export type Hooks<Extra = object> = {
  [Point in keyof HookPoints]?: (
    context: HookPoints[Point]["context"] & Extra,
  ) => Awaitable<HookPoints[Point]["control"] | void>;
};
