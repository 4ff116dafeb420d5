import { checkInput } from "../check-input.ts";
import { asJson, executeTool } from "../execute-tool.ts";
import type { Notice } from "../failure.ts";
import { createResult } from "../interruption.ts";
import {
  type CallOutcome,
  createMessage,
  type Message,
  partsOf,
  type ToolCallPart,
  type ToolResultPart,
} from "../message.ts";
import { outputText } from "../model-text.ts";
import { say } from "../say.ts";
import { estimateTokens } from "../tokens.ts";
import { findTool, type Tool } from "../tool.ts";
import { contextLimitOf, type TurnPlan } from "../turn-plan.ts";
import type { Run } from "./run.ts";

const DEFAULT_RESULT_LIMIT = 30_000;

export interface Answer {
  call: ToolCallPart;
  result: ToolResultPart;
  /** A call that could not run, or a tool that threw. */
  mistake: boolean;
  completesRun: boolean;
}

/** Takes one call through the hooks, its approval and its tool, and adds its result to the history. */
export async function answerCall(
  run: Run,
  plan: TurnPlan,
  messageId: string,
  call: ToolCallPart,
): Promise<Answer> {
  const { toolCallId, toolName } = call;
  const { iteration } = run;

  const decline = (
    outcome: CallOutcome,
    output: string,
    notice: Notice,
    timing?: ToolResultPart["timing"],
  ): Answer => {
    const result: ToolResultPart = {
      type: "tool-result",
      toolCallId,
      toolName,
      output,
      isError: true,
      outcome,
      ...(timing && { timing }),
    };
    run.notify(notice);
    run.add(createMessage("tool", [result]));
    return { call, result, mistake: outcome === "refused", completesRun: false };
  };
  const refuse = (reason: string) =>
    decline("refused", reason, {
      code: "call-refused",
      message: say`The call to ${toolName} was refused: ${reason}`,
    });

  const tool = findTool(plan.tools, call);
  if (call.mistake) return refuse(call.mistake.message);
  if (!tool) return refuse(`There is no tool named "${toolName}".`);

  // A hook that changes its input in place edits the call, and must not rewrite what the model said.
  const proposed = structuredClone(call.input);
  const before = await run.callHooks("beforeTool", { tool, toolCall: call, input: proposed }, ({ input }) =>
    input === undefined ? {} : { input },
  );
  run.signal.throwIfAborted();
  if (before.skip) {
    return decline("skipped", before.reason ?? "The call was skipped.", {
      code: "call-skipped",
      message: say`A hook skipped the call to ${toolName}.`,
    });
  }

  const askedAt = Date.now();
  const clearance = await run.wait(
    run.options.clear?.({
      tool,
      toolCall: call,
      input: before.input ?? proposed,
      iteration,
      policy: before.policy,
    }),
  );
  const { approval, withdrawn } = clearance ?? {};
  if (withdrawn) return decline("skipped", withdrawn.message, withdrawn);
  if (approval && !approval.approved) {
    const output = `The user denied this call.${approval.reason ? ` Reason: ${approval.reason}` : ""}`;
    const timing = { askedAt, startedAt: Date.now(), endedAt: Date.now() };
    return decline(
      "denied",
      output,
      { code: "call-denied", message: say`The call to ${toolName} was denied.` },
      timing,
    );
  }

  const input = approval?.input ?? before.input ?? proposed;
  const edited = JSON.stringify(input) !== JSON.stringify(call.input);
  const mistake = edited && checkInput(tool, input);
  if (mistake) return refuse(mistake.message);

  return execute(run, plan, {
    tool: clearance?.execute ? { ...tool, execute: clearance.execute } : tool,
    call,
    input,
    messageId,
    edited,
    tellsOfEdit: edited && clearance?.tellsOfEdit === true,
    askedAt: approval && askedAt,
  });
}

interface ApprovedCall {
  tool: Tool;
  call: ToolCallPart;
  input: unknown;
  messageId: string;
  edited: boolean;
  tellsOfEdit: boolean;
  askedAt: number | undefined;
}

async function execute(
  run: Run,
  plan: TurnPlan,
  { tool, call, input, messageId, edited, tellsOfEdit, askedAt }: ApprovedCall,
): Promise<Answer> {
  const { toolCallId, toolName, server } = call;
  const { iteration } = run;
  const close = (message: Message) => {
    const linked = run.link(message);
    run.emit({ type: "tool-finished", iteration, toolCall: call, message: linked });
    run.append(linked);
  };
  const record = ({ output, isError }: ToolResultPart) =>
    run.toolCalls.push({ name: toolName, ...(server !== undefined && { server }), input, output, isError });
  // Every `tool-started` event is followed by a `tool-finished`, after an abort too.
  const cancel = (reached: boolean) => (reason: unknown) => {
    const message = createResult(call, "cancelled");
    if (reached) partsOf(message, "tool-result").forEach(record);
    close(message);
    throw reason;
  };
  run.emit({ type: "tool-started", iteration, toolCall: call });
  await run.wait(run.options.settle?.()).catch(cancel(false));

  const startedAt = Date.now();
  const { broke, ...execution } = await executeTool(tool, input, {
    signal: run.signal,
    toolCallId,
    iteration,
    emitUpdate: (update) => run.emit({ type: "tool-updated", iteration, toolCall: call, update }),
    recordTraffic: (traffic) => run.options.recordTraffic?.(messageId, toolCallId, traffic),
  }).catch(cancel(true));
  const endedAt = Date.now();
  const result: ToolResultPart = {
    type: "tool-result",
    toolCallId,
    toolName,
    ...execution,
    ...(edited && { editedInput: asJson(input) }),
    ...(tellsOfEdit && { tellsOfEdit }),
    timing: { ...(askedAt !== undefined && { askedAt }), startedAt, endedAt },
  };

  try {
    const times = {
      startedAt: new Date(startedAt),
      endedAt: new Date(endedAt),
      durationMs: endedAt - startedAt,
    };
    const context = {
      tool,
      toolCall: call,
      input,
      result: { output: result.output, isError: result.isError },
      ...times,
    };
    const after = await run.callHooks("afterTool", context, (control) =>
      control.result ? { result: control.result } : {},
    );
    if (after.result)
      Object.assign(result, { output: asJson(after.result.output), isError: after.result.isError ?? false });
  } catch (thrown) {
    // The hook may be there to redact, so the output is withheld. That the tool ran must still be known.
    Object.assign(result, { output: "The tool ran, but its result was withheld.", isError: true });
    throw thrown;
  } finally {
    const cappedAt = capFor(outputText(result.output), plan);
    if (cappedAt !== undefined) result.cappedAt = cappedAt;
    record(result);
    close(createMessage("tool", [result]));
    if (cappedAt !== undefined) {
      run.notify({
        code: "result-capped",
        message: say`The model gets only the first ${cappedAt} characters of the result of ${toolName}.`,
      });
    }
  }
  return {
    call,
    result,
    mistake: broke && result.isError,
    completesRun: tool.lifecycle?.completesRun === true && !result.isError,
  };
}

/** The user's limit, or else the lesser of the default and a quarter of the context. */
function capFor(text: string, plan: TurnPlan): number | undefined {
  const context = contextLimitOf(plan);
  const quarter =
    context === undefined
      ? Infinity
      : Math.floor((context / 4) * (text.length / Math.max(1, estimateTokens(text))));
  const limit = plan.settings.resultLimit ?? Math.min(DEFAULT_RESULT_LIMIT, quarter);
  return text.length > limit ? limit : undefined;
}
