import type { JsonObject, JsonSchema } from "./json.ts";
import type { Wording } from "./reword.ts";
import type { ToolDefinition } from "./tool.ts";

export type ProtocolName = "xml" | "native";

/** How tools are described and calls are written. */
export interface CallFormat {
  protocol: ProtocolName;
  /** The name of XML mode's dialect. Absent means the default. Function calling ignores it. */
  dialect?: string;
}

/** Plan offers only read-only tools. */
export type Mode = "act" | "plan";

export type ToolChoice = "auto" | "none" | "required" | { name: string; server?: string };

export const REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export type ReasoningEffort = (typeof REASONING_EFFORTS)[number];

/** Each is left out of the request unless set. */
export interface Sampling {
  temperature?: number;
  topP?: number;
  maxTokens?: number;
  /** Only Chat Completions and the local engines have one. */
  seed?: number;
  reasoningEffort?: ReasoningEffort;
  /** Merged into the request body last. */
  extraBody?: JsonObject;
}

export type ModelChoice =
  | {
      kind: "endpoint";
      baseUrl: string;
      modelId: string;
      providerId?: string;
      /** The name of an API. Absent means Chat Completions. */
      api?: string;
    }
  | {
      kind: "web-llm";
      modelId: string;
      custom?: { modelUrl: string; libraryUrl: string };
      contextSize?: number;
      thinking?: boolean;
    }
  | {
      kind: "gguf";
      modelId: string;
      /** Absent for a file from disk. */ url?: string;
      contextSize?: number;
      thinking?: boolean;
    }
  | { kind: "by-hand" };

export function changesOnlyApi(before: ModelChoice | undefined, after: ModelChoice | undefined): boolean {
  if (before?.kind !== "endpoint" || after?.kind !== "endpoint") return false;
  return before.baseUrl === after.baseUrl && before.modelId === after.modelId && before.api !== after.api;
}

/** US dollars per million tokens. */
export interface Prices {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
}

export interface ToolSetting extends Wording {
  /** Absent means the tool's own default. */
  enabled?: boolean;
}

export interface UserTool extends ToolDefinition {
  body: { kind: "canned"; result: string } | { kind: "script"; source: string };
}

/**
 * What a conversation runs with. It is exported and shared, so it holds no credential and grants
 * nothing: keys, headers, trusted addresses and approvals belong to the browser's profile.
 */
export interface Settings extends CallFormat {
  model?: ModelChoice;
  /** Another agent's turns go through the API of `model`, and not through the one that they were recorded in. */
  convertsApi?: boolean;
  mode: Mode;
  systemPrompt: string;
  /** Replaces the instructions of XML mode's dialect. */
  xmlTemplate?: string;
  /** No argument repair, no other dialects and no grammar. */
  strict: boolean;
  requireCompletion: boolean;
  /** Holds calls to the offered tools' schemas, where the engine or the endpoint takes a grammar. */
  constrainCalls: boolean;
  toolChoice?: ToolChoice;
  sampling: Sampling;
  contextLimit?: number;
  maxIterations?: number;
  /** Characters of a tool result that the model gets. */
  resultLimit?: number;
  prices?: Partial<Prices>;
  /** Ends each run with JSON of this shape. */
  outputSchema?: JsonSchema;
  /** By `settingKey`. */
  tools: Record<string, ToolSetting>;
  userTools: UserTool[];
}

export function defaultSettings(): Settings {
  return {
    protocol: "native",
    mode: "act",
    systemPrompt: "",
    strict: false,
    requireCompletion: false,
    constrainCalls: true,
    sampling: {},
    tools: {},
    userTools: [],
  };
}

/** The settings and tool definitions of a turn. Turns that share them share one record. */
export interface Setup {
  id: string;
  settings: Settings;
  /** As offered to the model, in the wording of the settings. */
  tools: ToolDefinition[];
  /** Tools that existed but were not offered. */
  withheld?: { name: string; server?: string; serverKey?: string; reason: "switched-off" | "plan-mode" }[];
  /** MCP servers' instructions, by server name. */
  serverInstructions?: Record<string, string>;
}
