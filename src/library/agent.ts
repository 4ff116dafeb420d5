import type { RunEvent } from "../agent/events.ts";
import { FailureError } from "../agent/failure.ts";
import type { Hooks } from "../agent/hooks.ts";
import { newId } from "../agent/id.ts";
import { deepCopy } from "../agent/json.ts";
import { runAgent } from "../agent/loop/run-agent.ts";
import type { Message } from "../agent/message.ts";
import type { CallFormat, Mode, ProtocolName } from "../agent/settings.ts";
import { definitionOf } from "../agent/tool.ts";
import type { TurnPlan } from "../agent/turn-plan.ts";
import { untilAborted } from "../agent/until-aborted.ts";
import { type ApiName, apiNamed } from "../apis/index.ts";
import { type DialectName, FUNCTION_CALLING } from "../protocols/catalogue.ts";
import { dialectNamed, protocolFor } from "../protocols/index.ts";
import type {
  AgentEvent,
  AgentHooks,
  AgentInput,
  AgentOptions,
  AgentRunResult,
  AgentSnapshot,
  MessageInput,
} from "./agent-config.ts";
import { type AgentModel, fromAgentModel } from "./agent-model.ts";
import { AgentParts } from "./agent-parts.ts";
import { AgentState } from "./agent-state.ts";
import { checkConfig } from "./check-config.ts";
import { type ModelConfig, modelOf } from "./gateway.ts";
import { createEventTranslator } from "./public-events.ts";
import { readInput } from "./read-input.ts";

const HOOK_POINTS = [
  "beforeRun",
  "beforeModel",
  "afterModel",
  "beforeTool",
  "afterTool",
  "afterRun",
] as const;

export type AgentConfig = AgentOptions & ModelConfig;

export function createAgent(config: AgentConfig): Agent {
  return new Agent(config);
}

/** The loop with a memory: one conversation, one run at a time. */
export class Agent {
  readonly #model: AgentModel;
  readonly #options: AgentOptions;
  readonly #identity: Pick<AgentSnapshot, "agentId" | "agentRole">;
  readonly #parts: AgentParts;
  readonly #listeners = new Set<(event: AgentEvent) => unknown>();
  #state: AgentState;
  #format: CallFormat = { protocol: FUNCTION_CALLING };
  #mode: Mode;
  #api: ApiName | undefined;
  #controller: AbortController | undefined;
  #hasRun = false;

  /** Throws if the config cannot work, with the cause and the remedy. */
  constructor(options: AgentConfig) {
    const model = modelOf(options);
    checkConfig(model, options);
    const { agentId = newId(), agentRole } = options;
    this.#model = model;
    this.#options = options;
    this.#identity = { agentId, ...(agentRole !== undefined && { agentRole }) };
    this.#parts = new AgentParts(agentId, options);
    this.#state = this.#newState(readInput(options.initialMessages));
    this.setProtocol(options.protocol ?? FUNCTION_CALLING);
    if (options.dialect !== undefined) this.setDialect(options.dialect);
    this.#mode = options.mode ?? "act";
    if (options.api !== undefined) this.setApi(options.api);
  }

  /** Whether `run` or `continue` has been called. */
  get hasRun(): boolean {
    return this.#hasRun;
  }

  /** Resolves however the run ends. It rejects only for input that is no message, or during another run. */
  run(input: AgentInput): Promise<AgentRunResult> {
    return this.continue(input);
  }

  /** Like `run`. Without input, it goes on from where the history stops. */
  async continue(input?: AgentInput): Promise<AgentRunResult> {
    const state = this.#state;
    if (state.summary.status === "running") {
      throw new FailureError({
        code: "run-under-way",
        message: "This agent is already running.",
        remedy: "Wait for the run to end, or abort it.",
      });
    }
    const messages = readInput(input);
    const { signal } = (this.#controller = new AbortController());
    this.#hasRun = true;
    state.begin();

    // A failed set-up is thrown by the first turn, so that it ends the run like any other failure.
    const setUp = untilAborted(this.#parts.setUp(), signal);
    await setUp.catch(() => undefined);
    const hooks = [...this.#parts.hooks];
    let delivered: Promise<unknown> = Promise.resolve();
    const awaited = hooks.filter((set) => set.onEvent);

    const deliver = (event: AgentEvent) => {
      for (const set of awaited)
        delivered = delivered.then(() => set.onEvent?.(event)).catch(logListenerError);
    };

    const translate = createEventTranslator();
    const onEvent = (runEvent: RunEvent) => {
      if (runEvent.type !== "reply-delta") state.apply(runEvent);
      const plain = translate(runEvent);
      if (!plain || this.#listeners.size + awaited.length === 0) return;
      const event = state.withSnapshot(plain);
      this.#listeners.forEach((listener) => notify(listener, event));
      if (awaited.length > 0) deliver(event);
    };

    const result = await runAgent({
      history: state.messages,
      input: messages,
      signal,
      totals: state.summary.usage,
      planTurn: () => setUp.then(() => this.#planTurn()),
      hooks: hooks.map((set) => withSnapshots(set, state)),
      clear: this.#parts.clear,
      completionGuard: () => this.#options.completionPolicy?.completionGuard?.(),
      annotate: (message) => {
        message.environment &&= { ...message.environment, mode: this.#mode };
      },
      onEvent,
      settle: () => delivered,
    });
    // The caller's copy, like a snapshot: changing it must not change what the model is sent next.
    const toolCalls = result.toolCalls.map((call) => ({ ...call, output: deepCopy(call.output) }));
    return { ...this.#identity, ...result, messages: deepCopy(result.messages), toolCalls };
  }

  /** The run resolves as `aborted`, with the reason as its error's message. */
  abort(reason?: unknown): void {
    this.#controller?.abort(reason);
  }

  /** Listeners are called at once and not awaited. Returns the function that unsubscribes. */
  subscribe(listener: (event: AgentEvent) => unknown): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** A deep copy. Its `messages` survive JSON and go into `restore`. */
  snapshot(): AgentSnapshot {
    return this.#state.captureSnapshot()();
  }

  /** Aborts a run under way and replaces the history. Tools, hooks and listeners stay. */
  restore(messages: readonly MessageInput[]): void {
    const state = this.#newState(readInput([messages].flat()));
    this.abort("The agent's state was restored.");
    this.#state = state;
  }

  /** Holds from the next request on, during a run too. */
  setProtocol(protocol: ProtocolName): void {
    this.#format = { ...this.#format, protocol: protocolFor({ protocol }).format.protocol };
  }

  /** Holds from the next request in XML mode on, during a run too. */
  setDialect(dialect: DialectName): void {
    this.#format = { ...this.#format, dialect: dialectNamed(dialect).name };
  }

  /** Holds from the next request on, during a run too. Other agents that share the model keep their API. */
  setApi(api: ApiName): void {
    this.#api = apiNamed(api);
  }

  /** Holds from the next request on, during a run too. */
  setMode(mode: Mode): void {
    checkConfig(this.#model, { mode });
    this.#mode = mode;
  }

  #newState(messages: Message[]): AgentState {
    return new AgentState(this.#identity, messages, () => ({
      systemPrompt: this.#options.systemPrompt ?? "",
      tools: this.#parts.enabledTools().map(definitionOf),
    }));
  }

  #planTurn(): TurnPlan {
    const {
      systemPrompt = "",
      strict = false,
      constrainCalls = true,
      modelOptions: sampling = {},
      completionPolicy,
      ...options
    } = this.#options;
    const { toolChoice, maxIterations, contextLimit, resultLimit, xmlTemplate } = options;
    const mode = this.#mode;
    const tools = this.#parts.enabledTools().filter((tool) => mode === "act" || tool.readOnly);
    const instructions = tools.flatMap(({ server, serverInstructions: text }) =>
      server && text ? [[server, text] as const] : [],
    );
    const requireCompletion = completionPolicy?.requireCompletionTool ?? false;
    return {
      model: fromAgentModel(this.#model, this.#api),
      protocol: protocolFor(this.#format),
      tools,
      serverInstructions: Object.fromEntries(instructions),
      settings: {
        systemPrompt,
        mode,
        strict,
        sampling,
        requireCompletion,
        constrainCalls,
        toolChoice,
        maxIterations,
        contextLimit,
        resultLimit,
        xmlTemplate,
      },
    };
  }
}

function withSnapshots(hooks: AgentHooks, state: AgentState): Hooks {
  // Each hook gets the context of its own point, which TypeScript cannot follow through the loop.
  const entries = HOOK_POINTS.map((point) => [
    point,
    (context: object) => hooks[point]?.(state.withSnapshot(context) as never),
  ]);
  return Object.fromEntries(entries) as Hooks;
}

function notify(listener: (event: AgentEvent) => unknown, event: AgentEvent): void {
  try {
    const result = listener(event);
    if (result instanceof Promise) result.catch(logListenerError);
  } catch (thrown) {
    logListenerError(thrown);
  }
}

/** A listener's error must not end the run, and must not vanish either. */
function logListenerError(thrown: unknown): void {
  console.error("An agent's listener threw:", thrown);
}
