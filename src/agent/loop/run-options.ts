import type { RunEvent, RunUsage } from "../events.ts";
import type { Notice } from "../failure.ts";
import type { Awaitable, Hooks, ToolPolicy } from "../hooks.ts";
import type { Message, ToolCallPart } from "../message.ts";
import type { ExchangeLog, SentRequest } from "../model.ts";
import type { RpcTraffic, Tool } from "../tool.ts";
import type { TurnPlan } from "../turn-plan.ts";

export interface Approval {
  approved: boolean;
  /** The model sees it. */
  reason?: string;
  /** Replaces the model's arguments. */
  input?: unknown;
}

/** Whether a call may run, as decided at the moment when it would. */
export interface Clearance {
  /** Absent when nobody had to be asked. */
  approval?: Approval;
  /** If the approval changes the arguments, the model is told what they became. */
  tellsOfEdit?: boolean;
  /** Runs the tool as it is now, which may not be how it was when the turn began. */
  execute?: Tool["execute"];
  /** The tool is no longer on offer. The model reads the message too. */
  withdrawn?: Notice;
}

export interface RunOptions {
  /** One branch, oldest first. It is not changed. */
  history: readonly Message[];
  /** Added to the history before the first request. */
  input?: readonly Message[];
  /** Adds nothing of its own before the first request: no result for an open call, and no note. */
  asItStands?: boolean;
  /** Called before each request. A `FailureError` fails the run with its failure. */
  planTurn(): Awaitable<TurnPlan>;
  signal: AbortSignal;
  /** What earlier runs have used. */
  totals?: Pick<RunUsage, "totalInputTokens" | "totalOutputTokens">;
  onEvent?(event: RunEvent): void;
  /** Awaited between steps and before a tool starts, so that slow listeners can catch up. */
  settle?(): Awaitable<unknown>;
  hooks?: readonly Hooks[];
  /** The last step before a call runs. */
  clear?(call: {
    tool: Tool;
    toolCall: ToolCallPart;
    input: unknown;
    iteration: number;
    /** From a hook, for this call. */
    policy?: ToolPolicy;
  }): Awaitable<Clearance | undefined>;
  /** Returns text for the model to keep a run going that would otherwise end. */
  completionGuard?(): Awaitable<string | undefined | void>;
  /** Completes a message just before it joins the history. */
  annotate?(message: Message): void;
  /** Keeps a turn that failed or was stopped with nothing in it, so that its exchange has a home. */
  keepEmptyTurns?: boolean;
  recordExchange?(messageId: string, request: SentRequest): ExchangeLog;
  recordTraffic?(messageId: string, toolCallId: string, traffic: RpcTraffic): void;
}
