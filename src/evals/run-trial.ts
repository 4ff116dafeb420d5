import type { Hooks } from "../agent/hooks.ts";
import { runAgent } from "../agent/loop/run-agent.ts";
import type { RunOptions } from "../agent/loop/run-options.ts";
import { partsOf, type Message, type ToolCallPart } from "../agent/message.ts";
import type { Model } from "../agent/model.ts";
import type { Protocol } from "../agent/protocol.ts";
import { reworded } from "../agent/reword.ts";
import { type CallFormat, defaultSettings, type Settings, type Setup } from "../agent/settings.ts";
import { estimateRequestTokens } from "../agent/tokens.ts";
import { settingKey, ToolOutput } from "../agent/tool.ts";
import { contentId } from "../wire/content-id.ts";
import { historyOf } from "./case-messages.ts";
import type { RunnableSuite } from "./follow-server.ts";
import { toolsOf } from "./read-suite.ts";
import { fits, score, type Score, scoreIfToolIsGone } from "./score.ts";
import { type AnsweredCall, type Case, judgesAnswer, type Suite } from "./suite.ts";

const MAX_STEPS = 8;

/** For a trial that needs a token limit and has none. A small model that has lost its way writes until the context is full. */
export const USUAL_MAX_TOKENS = 1024;

/** The XML protocol tells the time. A fixed one makes a case's request the same in every run. */
const CLOCK = "2026-01-05T09:00:00+00:00";

/** What is being measured. The system prompt, if any, replaces the case's; `tools` rewords or withholds. */
export type Variant = CallFormat &
  Partial<
    Pick<
      Settings,
      "model" | "systemPrompt" | "xmlTemplate" | "strict" | "constrainCalls" | "sampling" | "tools"
    >
  >;

/** A variant with its model and protocol looked up. */
export interface ReadyVariant {
  variant: Variant;
  model: Model;
  protocol: Protocol;
}

export interface TrialCost {
  inputTokens: number;
  outputTokens: number;
  ms: number;
  /** The endpoint reported no usage, so the tokens are our own count. */
  estimated?: boolean;
  /** A grammar held the calls of every reply. */
  constrained?: boolean;
}

export interface TrialTranscript {
  score: Score;
  spent: TrialCost;
  messages: Message[];
  setup: Setup;
}

export interface TrialOptions extends Pick<RunOptions, "signal" | "recordExchange"> {
  repeat?: number;
  /** In place of the case's messages: a real turn's, with all that a case cannot hold. */
  history?: readonly Message[];
}

/** Puts one case to one variant through the agent loop. No real tool exists here. Throws only on an abort. */
export async function runTrial(
  suite: RunnableSuite,
  testCase: Case,
  { variant, model, protocol }: ReadyVariant,
  { repeat = 0, history, ...options }: TrialOptions,
): Promise<TrialTranscript> {
  const setup = setupOf(suite, testCase, variant, repeat);
  const gone = scoreIfToolIsGone(testCase, toolsOf(testCase, suite));
  if (gone)
    return {
      score: gone,
      spent: { inputTokens: 0, outputTokens: 0, ms: 0 },
      messages: historyOf(testCase),
      setup,
    };
  const { hooks, execute } = cannedResults(testCase, suite);
  const tools = setup.tools.map((tool) => ({ ...tool, execute }));
  const { id: setupId, settings, serverInstructions } = setup;
  const startedAt = Date.now();
  const { messages, usage, error, status } = await runAgent({
    ...options,
    ...(history ? { history, asItStands: true } : { history: [], input: historyOf(testCase) }),
    keepEmptyTurns: true,
    hooks: [hooks],
    // Compacting a real turn's history would take out pieces that nobody chose.
    planTurn: () => ({ model, protocol, tools, settings, serverInstructions, setupId, isSettled: !!history }),
    annotate: ({ environment }) => environment && (environment.time = CLOCK),
  });
  options.signal.throwIfAborted();
  const replies = messages.slice(history?.length).filter((message) => message.turn);
  const constrained = replies.length > 0 && replies.every(({ turn }) => turn?.constrained);
  const broke = status === "failed" && replies.length === 0 && error;
  return {
    score: broke ? { outcome: "error", failure: broke } : score(testCase, replies, suite.matching),
    spent: {
      inputTokens: usage.inputTokens,
      outputTokens: usage.outputTokens,
      ms: Date.now() - startedAt,
      ...(replies.some(({ turn }) => !turn?.usage) && { estimated: true }),
      ...(constrained && { constrained }),
    },
    messages,
    setup,
  };
}

/** The most requests that a trial of a case makes, apart from retries. */
export function mostRequests({ results }: Case): number {
  return results?.length ? MAX_STEPS : 1;
}

/** Our own count of a trial's first request. */
export function estimateTrial(
  suite: RunnableSuite,
  testCase: Case,
  { variant, model, protocol }: ReadyVariant,
  history: readonly Message[] = historyOf(testCase),
): number {
  const { settings, tools, serverInstructions } = setupOf(suite, testCase, variant, 0);
  const prompt = { ...settings, tools, serverInstructions, model: model.identity };
  return estimateRequestTokens(protocol.encode(history, prompt).request);
}

function setupOf(suite: RunnableSuite, testCase: Case, variant: Variant, repeat: number): Setup {
  const settings = { ...defaultSettings(), ...variant, maxIterations: MAX_STEPS };
  settings.systemPrompt ||= testCase.systemPrompt ?? "";
  // With one seed, every repeat would be the same sample.
  const { seed } = settings.sampling;
  if (seed !== undefined) settings.sampling = { ...settings.sampling, seed: seed + repeat };
  const tools = toolsOf(testCase, suite).flatMap((tool) => {
    const setting = settings.tools[settingKey(tool)];
    return setting?.enabled === false ? [] : reworded(tool, setting);
  });
  const { serverInstructions } = suite;
  const setup = { settings, tools, ...(serverInstructions && { serverInstructions }) };
  return { id: contentId(JSON.stringify(setup)), ...setup };
}

/** Answers calls from a case's canned results, and ends the run once further turns cannot change the score. */
function cannedResults(testCase: Case, { matching }: Suite) {
  const { expect, results = [] } = testCase;
  // A forbidden call may come after the expected ones.
  const goesToEnd = judgesAnswer(testCase) || expect.forbidden?.length;
  const played = new Set<AnsweredCall>();
  let next: AnsweredCall | undefined;
  let callCount = 0;
  let isOver = false;

  /** Results that fit the same call are played in turn, and the last one from then on. */
  function resultFor(call: ToolCallPart): AnsweredCall | undefined {
    const fitting = results.filter((result) => fits(result, call, matching));
    return fitting.find((result) => !played.has(result)) ?? fitting.at(-1);
  }

  function execute(): ToolOutput {
    if (next) played.add(next);
    return new ToolOutput(next?.output, { isError: next?.isError, source: "canned" });
  }

  const hooks: Hooks = {
    beforeModel: () => ({ stop: isOver }),
    afterModel: ({ assistantMessage }) => {
      const calls = partsOf(assistantMessage, "tool-call");
      callCount += calls.length;
      const wanted = expect.calls?.length ?? Infinity;
      const decided = goesToEnd ? callCount > wanted : expect.anyCall || callCount >= wanted;
      isOver = decided || calls.some((call) => call.mistake ?? !resultFor(call));
    },
    beforeTool: ({ toolCall }) => {
      next = resultFor(toolCall);
      return { skip: !next, reason: "An evaluation runs no tool, and this call has no canned result." };
    },
  };
  return { hooks, execute };
}
