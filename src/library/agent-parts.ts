import { describeThrown, FailureError } from "../agent/failure.ts";
import type { ToolPolicy } from "../agent/hooks.ts";
import type { RunOptions } from "../agent/loop/run-options.ts";
import { type Tool, toolKey } from "../agent/tool.ts";
import type { AgentHooks, AgentOptions, AgentPlugin, PluginParts } from "./agent-config.ts";
import { createTool } from "./create-tool.ts";

/** An agent's tools and hooks: its own, and its plugins' once they are set up. */
export class AgentParts {
  readonly hooks: AgentHooks[] = [];
  readonly #tools = new Map<string, Tool>();
  readonly #options: AgentOptions;
  readonly #agentId: string;
  /** Those not yet set up. One that fails stays, and is tried again by the next run. */
  readonly #waiting: AgentPlugin[];
  #settingUp: Promise<void> | undefined;

  constructor(agentId: string, options: AgentOptions) {
    this.#agentId = agentId;
    this.#options = options;
    this.#waiting = [...(options.plugins ?? [])];
    this.#add(options);
  }

  setUp(): Promise<void> {
    return (this.#settingUp ??= this.#setUpWaiting().finally(() => (this.#settingUp = undefined)));
  }

  enabledTools(): Tool[] {
    return [...this.#tools.values()].filter((tool) => this.#policyOf(tool).enabled);
  }

  readonly clear: RunOptions["clear"] = async ({
    tool,
    toolCall: { toolCallId },
    input,
    iteration,
    policy: forCall,
  }) => {
    const policy = { ...this.#policyOf(tool), ...forCall };
    if (!policy.enabled) return { approval: { approved: false, reason: "The tool is switched off." } };
    if (policy.autoApprove) return undefined;
    const question = {
      agentId: this.#agentId,
      iteration,
      toolCallId,
      toolName: tool.name,
      server: tool.server,
      input,
      policy,
    };
    try {
      return { approval: (await this.#options.requestToolApproval?.(question)) ?? { approved: false } };
    } catch (thrown) {
      return { approval: { approved: false, reason: describeThrown(thrown) } };
    }
  };

  async #setUpWaiting(): Promise<void> {
    const { agentRole, systemPrompt = "" } = this.#options;
    for (let plugin = this.#waiting[0]; plugin; plugin = this.#waiting[0]) {
      let given: PluginParts;
      try {
        given = (await plugin.setup?.({ agentId: this.#agentId, agentRole, systemPrompt })) ?? {};
      } catch (thrown) {
        throw new FailureError({
          code: "plugin-failed",
          message: `The plugin ${plugin.name} could not be set up: ${describeThrown(thrown)}`,
          remedy: "Fix the plugin, or leave it out.",
        });
      }
      this.#add(plugin, given);
      this.#waiting.shift();
    }
  }

  /** Adds all of it, or nothing. */
  #add(...parts: PluginParts[]): void {
    const tools = parts.flatMap((part) => part.tools ?? []).map(createTool);
    const keys = [...this.#tools.keys(), ...tools.map(toolKey)];
    const twice = keys.find((key, index) => keys.indexOf(key) !== index);
    if (twice !== undefined) {
      throw new FailureError({
        code: "duplicate-tool",
        message: `Two tools are named ${twice}.`,
        remedy: "Rename one of them, or give them different servers.",
      });
    }
    for (const tool of tools) this.#tools.set(toolKey(tool), tool);
    this.hooks.push(...new Set(parts.flatMap((part) => part.hooks ?? [])));
  }

  #policyOf(tool: Tool): ToolPolicy {
    const policies = new Map(Object.entries(this.#options.toolPolicies ?? {}));
    return {
      enabled: true,
      autoApprove: true,
      ...policies.get("*"),
      ...policies.get(tool.name),
      ...policies.get(toolKey(tool)),
    };
  }
}
