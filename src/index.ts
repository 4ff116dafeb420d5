export type {
  AgentEvent,
  AgentHooks,
  AgentInput,
  AgentPlugin,
  AgentRunResult,
  AgentSnapshot,
} from "./library/agent-config.ts";
export { createTool } from "./library/create-tool.ts";
export type { Message as AgentMessage } from "./agent/message.ts";
export type { AgentModel } from "./library/agent-model.ts";
export type { Tool as AgentTool, ToolContext } from "./agent/tool.ts";
export { importConversation } from "./library/import-conversation.ts";
export { connectMcp } from "./library/connect-mcp.ts";
export { runSuite } from "./library/run-suite.ts";
export { createGateway } from "./library/gateway.ts";
export {
  Agent,
  Agent as AgentRuntime,
  type AgentConfig,
  createAgent,
  createAgent as createAgentRuntime,
} from "./library/agent.ts";
