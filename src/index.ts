import type { AgentOptions } from "./agent/agent-config.ts";
import { AgentCore } from "./agent/agent-core.ts";
import type { Model } from "./agent/model.ts";
import { createGateway, type ProviderConfig } from "./models/gateway.ts";
import { protocols } from "./protocols/index.ts";

export type {
  AgentEvent,
  AgentHooks,
  AgentInput,
  AgentPlugin,
  AgentRunResult,
  AgentSnapshot,
} from "./agent/agent-config.ts";
export { createTool } from "./agent/create-tool.ts";
export type { Message as AgentMessage } from "./agent/message.ts";
export type { Model as AgentModel } from "./agent/model.ts";
export type { Tool as AgentTool, ToolContext } from "./agent/tool.ts";
export { importConversation } from "./formats/import-conversation.ts";
export { connectMcp } from "./mcp/connect-mcp.ts";
export { createGateway };

/** With a model from a gateway, or with what it takes to make one. */
export type AgentConfig = AgentOptions &
  ({ model: Model } | (ProviderConfig & { modelId: string; model?: undefined }));

export class Agent extends AgentCore {
  /** Throws if the config cannot work, with the cause and the remedy. */
  constructor(config: AgentConfig) {
    super(
      config.model ?? createGateway({ providerConfigs: [config] }).createAgentModel(config),
      protocols,
      config,
    );
  }
}

export function createAgent(config: AgentConfig): Agent {
  return new Agent(config);
}

export { Agent as AgentRuntime, createAgent as createAgentRuntime };
