import type { Model } from "./model.ts";
import type { Prompt, Protocol } from "./protocol.ts";
import type { CallFormat, Settings } from "./settings.ts";
import type { Tool } from "./tool.ts";

type TurnSettings = Omit<Settings, "model" | keyof CallFormat | "tools" | "userTools">;

/** What one turn runs with. The loop asks for it anew each turn, which is how a live switch works. */
export interface TurnPlan {
  model: Model;
  protocol: Protocol;
  /** Only those on offer. */
  tools: readonly Tool[];
  settings: TurnSettings;
  serverInstructions?: Record<string, string>;
  setupId?: string;
  /** The request is settled already, so compacting the history could not shorten it. */
  isSettled?: boolean;
}

export function promptOf({ model, tools, settings, serverInstructions }: TurnPlan): Prompt {
  const { systemPrompt, mode, strict, requireCompletion, toolChoice, xmlTemplate } = settings;
  return {
    systemPrompt,
    tools,
    model: model.identity,
    mode,
    strict,
    requireCompletion,
    toolChoice,
    xmlTemplate,
    serverInstructions,
  };
}

export function contextLimitOf({ model, settings }: TurnPlan): number | undefined {
  return settings.contextLimit ?? model.facts?.().contextLimit;
}
