import { type Message, partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import type { Prices, Setup } from "../../../agent/settings.ts";
import { calledKey, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { knownFormat } from "../../../protocols/catalogue.ts";
import { protocolFor } from "../../../protocols/index.ts";
import { PROTOCOL_TAGS } from "../../../protocols/xml/vocabulary.ts";
import { rememberingCount } from "../../breakdown.ts";

/** In a short run most tools have simply had no occasion. */
const LEAST_TURNS = 10;
const LEAST_TOKENS_PER_TURN = 500;

export interface UnusedTools {
  title: string;
  explanation: string;
  /** The costliest first. The figures are estimates, summed over the run. */
  tools: { key: string; turns: number; tokens: number; dollars?: number }[];
}

/** What each tool's definition has cost over a run, and whether the tool was ever called. */
export class ToolSpending {
  readonly #count = rememberingCount();
  readonly #sizes = new WeakMap<Setup, [key: string, tokens: number][]>();
  readonly #unused = new Map<string, UnusedTools["tools"][number]>();
  readonly #called = new Set<string>();
  #turns = 0;
  #inputTokens = 0;

  add(reply: Message, setup: Setup | undefined, prices: Prices | undefined): void {
    for (const call of partsOf(reply, "tool-call")) {
      this.#called.add(calledKey(call));
      this.#unused.delete(calledKey(call));
    }
    const { usage, estimate, failure } = reply.turn ?? {};
    if (!setup || (failure && !usage)) return;
    this.#turns++;
    this.#inputTokens += (usage ?? estimate)?.inputTokens ?? 0;
    // The tools stand at the start of a prompt, so any hit of the cache covers them.
    const price = (usage?.cacheReadTokens ? prices?.cachedInput : undefined) ?? prices?.input;
    for (const [key, tokens] of this.#sizesIn(setup)) {
      if (this.#called.has(key)) continue;
      const spent = this.#unused.get(key) ?? { key, turns: 0, tokens: 0 };
      spent.turns++;
      spent.tokens += tokens;
      if (price !== undefined) spent.dollars = (spent.dollars ?? 0) + (tokens * price) / 1e6;
      this.#unused.set(key, spent);
    }
  }

  /** Undefined unless they are a cost worth telling. */
  unused(): UnusedTools | undefined {
    const tools = [...this.#unused.values()].map((tool) => ({ ...tool })).sort((a, b) => b.tokens - a.tokens);
    const tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
    if (this.#turns < LEAST_TURNS || tokens < this.#turns * LEAST_TOKENS_PER_TURN) return undefined;
    const percent = Math.min(100, Math.round((100 * tokens) / this.#inputTokens));
    return {
      title:
        tools.length === 1
          ? say`The tool ${tools[0]!.key} was paid for and never used`
          : say`${tools.length} tools were paid for and never used`,
      explanation: say`Over ${this.#turns} turns that came to about ${percent}% of all the tokens sent. Offer only the tools that the task needs.`,
      tools,
    };
  }

  #sizesIn(setup: Setup): [key: string, tokens: number][] {
    const known = this.#sizes.get(setup);
    if (known) return known;
    const protocol = protocolFor(knownFormat(setup.settings));
    const sizes = setup.tools
      .filter(isOptional)
      .map((tool): [string, number] => [toolKey(tool), this.#count(protocol.describeTool(tool))]);
    this.#sizes.set(setup, sizes);
    return sizes;
  }
}

function isOptional({ name, lifecycle }: ToolDefinition): boolean {
  return !PROTOCOL_TAGS.has(name) && !lifecycle?.completesRun;
}
