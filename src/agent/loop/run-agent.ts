import type { RunResult } from "../events.ts";
import { describeThrown, type Failure, FailureError, toFailure } from "../failure.ts";
import { createResult, resumption, unansweredCalls } from "../interruption.ts";
import { type Message, type NotePart, partsOf, textOf } from "../message.ts";
import { outputText } from "../model-text.ts";
import { say } from "../say.ts";
import type { TurnPlan } from "../turn-plan.ts";
import { untilAborted } from "../until-aborted.ts";
import { type Answer, answerCall } from "./answer-call.ts";
import { Run } from "./run.ts";
import type { RunOptions } from "./run-options.ts";
import { StallWatch } from "./stall-watch.ts";
import { type AssistantMessage, takeTurn } from "./take-turn.ts";

const DEFAULT_MAX_ITERATIONS = 25;

/** After an abort, a hook gets this long to note the end. One that hangs must not hold the run. */
const LAST_WORDS_MS = 1000;

/** Request, stream, run the tools, send the results, until the model answers. It never rejects. */
export async function runAgent(options: RunOptions): Promise<RunResult> {
  const run = new Run(options);
  try {
    const input = options.input ?? [];
    run.emit({ type: "run-started", runId: run.id });
    const resumed = options.asItStands ? [] : resumption(run.history, input.length > 0);
    for (const message of [...resumed, ...input]) run.add(message);
    await loop(run);
    return await finish(run, "completed");
  } catch (thrown) {
    for (const call of unansweredCalls(run.history)) run.add(createResult(call, "cancelled"));
    return run.signal.aborted
      ? finish(run, "aborted", abortFailure(run.signal.reason))
      : finish(run, "failed", toFailure(thrown));
  }
}

/** Returns when the run is complete. Every other ending is thrown. */
async function loop(run: Run): Promise<void> {
  const stalls = new StallWatch();
  let notes: NotePart[] = [];
  await run.callHooks("beforeRun", {});

  for (;;) {
    await run.wait(run.options.settle?.());
    const { plan, history } = await prepareTurn(run, notes);
    const message = await takeTurn(run, plan, history);
    await acceptReply(run, message);

    const answers: Answer[] = [];
    for (const call of partsOf(message, "tool-call")) {
      run.signal.throwIfAborted();
      answers.push(await answerCall(run, plan, message.id, call));
    }
    run.emit({ type: "turn-finished", iteration: run.iteration, toolCallCount: answers.length });
    run.signal.throwIfAborted();

    const completion = answers.find((answer) => answer.completesRun);
    if (completion) {
      run.outputText = outputText(completion.result.output);
      return;
    }
    if (answers.length > 0) stalls.afterCalls(answers);
    notes = answers.length > 0 ? [] : await reasonsToGoOn(run, plan, message, stalls);
    if (answers.length === 0 && notes.length === 0) return;
  }
}

async function prepareTurn(
  run: Run,
  notes: NotePart[],
): Promise<{ plan: TurnPlan; history: readonly Message[] }> {
  const planned = await run.wait(run.options.planTurn());
  const { maxIterations = DEFAULT_MAX_ITERATIONS, systemPrompt, sampling, toolChoice } = planned.settings;
  if (run.iteration >= maxIterations) {
    throw new FailureError({
      code: "max-iterations",
      message: say`The run reached its limit of ${maxIterations} iterations without an answer.`,
      remedy: say`Go on with guidance, or raise the limit.`,
    });
  }
  run.addNotes(notes);

  const original = { systemPrompt, messages: [...run.history], tools: planned.tools, options: sampling };
  const control = await run.callHooks("beforeModel", { request: original }, (changes) => ({
    request: { ...original, ...changes },
  }));
  run.signal.throwIfAborted();
  run.iteration++;

  const settings = {
    ...planned.settings,
    systemPrompt: control.systemPrompt ?? systemPrompt,
    sampling: { ...sampling, ...control.options },
    // Forcing a call holds for the first request only, or the model could never answer.
    toolChoice: run.iteration === 1 || toolChoice === "none" ? toolChoice : undefined,
  };
  return {
    plan: { ...planned, tools: control.tools ?? planned.tools, settings },
    history: control.messages ?? original.messages,
  };
}

/** Adds the reply to the history, and throws if it failed or was stopped. */
async function acceptReply(run: Run, reply: AssistantMessage): Promise<void> {
  const { finishReason, failure, closing, usage, estimate } = reply.turn;
  const cutShort = finishReason === "aborted" || finishReason === "error";
  const empty = cutShort && reply.content.length === 0;

  const spent = usage ?? (empty ? undefined : estimate);
  if (spent) {
    const before = run.usage;
    run.usage = {
      inputTokens: before.inputTokens + spent.inputTokens,
      outputTokens: before.outputTokens + spent.outputTokens,
      cacheReadTokens: before.cacheReadTokens + (usage?.cacheReadTokens ?? 0),
      totalInputTokens: before.totalInputTokens + spent.inputTokens,
      totalOutputTokens: before.totalOutputTokens + spent.outputTokens,
    };
    run.emit({ type: "usage-updated", usage: run.usage });
  }

  const message = !empty || run.options.keepEmptyTurns ? run.link(reply) : undefined;
  if (message) {
    run.outputText = closing ? (partsOf(message, "text").at(-1)?.text ?? "") : textOf(message);
    run.append(message);
    run.emit({ type: "assistant-message", iteration: run.iteration, message, finishReason });
  }
  run.signal.throwIfAborted();
  if (failure) throw new FailureError(failure);
  if (message) await run.callHooks("afterModel", { assistantMessage: message, finishReason });
}

/** What to tell a model whose reply has no call, if that may not end the run. */
async function reasonsToGoOn(
  run: Run,
  plan: TurnPlan,
  { turn }: AssistantMessage,
  stalls: StallWatch,
): Promise<NotePart[]> {
  // A plan is a proper ending, unless the user has asked for JSON.
  const { requireCompletion, outputSchema } = plan.settings;
  if (requireCompletion && (turn.closing !== "plan" || outputSchema)) {
    const toolNames = plan.tools.filter((tool) => tool.lifecycle?.completesRun).map((tool) => tool.name);
    if (toolNames.length > 0 || (plan.protocol.hasCompletionTag && !turn.closing)) {
      const message = say`The reply did not complete the run, which the completion policy requires.`;
      stalls.afterMistake(message);
      run.notify({ code: "completion-required", message });
      return [{ type: "note", kind: "completion-required", toolNames }];
    }
  }
  const text = await run.wait(run.options.completionGuard?.());
  return text ? [{ type: "note", kind: "context", text }] : [];
}

async function finish(run: Run, status: RunResult["status"], error?: Failure): Promise<RunResult> {
  run.release();
  const { id: runId, outputText, iteration: iterations, history: messages, toolCalls, usage } = run;
  const result: RunResult = {
    runId,
    status,
    outputText,
    iterations,
    messages,
    toolCalls,
    usage,
    ...(error && { error }),
  };
  const { signal } = run.options;
  const lastWait = (work: unknown) =>
    untilAborted(work, signal, LAST_WORDS_MS).catch((thrown: unknown) => {
      if (!signal.aborted || thrown !== signal.reason) throw thrown;
    });
  for (const hooks of run.options.hooks ?? []) {
    try {
      await lastWait(hooks.afterRun?.({ result }));
    } catch (thrown) {
      run.notify({
        code: "hook-failed",
        message: say`The ${"afterRun"} hook threw: ${describeThrown(thrown)}`,
      });
    }
  }
  run.emit(
    status === "failed" && error ? { type: "run-failed", error, result } : { type: "run-finished", result },
  );
  await lastWait(run.options.settle?.());
  return result;
}

function abortFailure(reason: unknown): Failure {
  const unexplained = reason instanceof DOMException && reason.name === "AbortError";
  return {
    code: "aborted",
    message: unexplained ? say`The run was stopped.` : describeThrown(reason),
    remedy: say`Continue the conversation to go on from here.`,
  };
}
