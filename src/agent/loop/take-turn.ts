import { checkInput } from "../check-input.ts";
import { compact, isNearLimit, modelView, predictTokens } from "../compaction.ts";
import type { Notice } from "../failure.ts";
import { newId } from "../id.ts";
import { withoutUndefined } from "../json.ts";
import type { Compaction, Message, Turn } from "../message.ts";
import type { Reply } from "../protocol.ts";
import { say } from "../say.ts";
import { estimateTokens, turnEstimator } from "../tokens.ts";
import { findTool } from "../tool.ts";
import { contextLimitOf, promptOf, type TurnPlan } from "../turn-plan.ts";
import type { Run } from "./run.ts";
import { type StreamedReply, streamReply } from "./stream-reply.ts";

export type AssistantMessage = Message & { turn: Turn };

/** Asks the model once, compacting first if the history has outgrown it. Adds nothing to the history. */
export async function takeTurn(
  run: Run,
  plan: TurnPlan,
  history: readonly Message[],
): Promise<AssistantMessage> {
  const { model, protocol, setupId } = plan;
  const messageId = newId();
  const startedAt = Date.now();
  const notices: Notice[] = [];
  const onNotice = (notice: Notice) => {
    notices.push(notice);
    run.notify(notice);
  };
  run.emit({
    type: "turn-started",
    iteration: run.iteration,
    messageId,
    ...protocol.format,
    model: model.identity,
    setupId,
  });

  await run.wait(run.options.settle?.());

  const encode = (view: readonly Message[]) => protocol.encode(view, promptOf(plan));
  const estimateOf = turnEstimator(run.history);
  let encoded = encode(modelView(history));
  let estimate = estimateOf(encoded.request);
  const tokens = predictTokens(history, model.identity, estimate);
  let compaction: Compaction | undefined;

  function compactTo(target: number): boolean {
    if (plan.isSettled) return false;
    const next = compact(history, { tokens, target }, (view) => estimateOf(encode(view).request));
    if (!next || next.tokensAfter >= (compaction?.tokensAfter ?? Infinity)) return false;
    compaction = next;
    encoded = encode(modelView(history, next));
    estimate = estimateOf(encoded.request);
    onNotice({
      code: "compacted",
      message: say`The history was compacted from about ${next.tokensBefore} to about ${next.tokensAfter} tokens to fit the context.`,
    });
    return true;
  }

  const limit = contextLimitOf(plan);
  if (limit !== undefined && isNearLimit(tokens, limit, plan.settings.sampling.maxTokens))
    compactTo(limit / 2);
  let streamed = await streamReply(run, plan, encoded, { messageId, onNotice });

  const { failure } = streamed.outcome;
  const overflowed = failure?.code === "context-overflow" && streamed.firstTokenAt === undefined;
  // What was just refused is over the limit, however small we took it to be.
  if (
    overflowed &&
    compactTo(Math.min(failure.contextLimit ?? Infinity, compaction?.tokensAfter ?? tokens) / 2)
  ) {
    streamed = await streamReply(run, plan, encoded, { messageId, onNotice });
  }

  const { content, notices: replyNotices, ...reading } = streamed.reply;
  for (const part of content) {
    const tool = part.type === "tool-call" && !part.mistake ? findTool(plan.tools, part) : undefined;
    const mistake = tool && part.type === "tool-call" && checkInput(tool, part.input);
    if (mistake) part.mistake = mistake;
  }
  const ending = endingNotice(streamed);
  for (const notice of [...replyNotices, ...repairNotices(streamed.reply)]) onNotice(notice);
  if (ending && !notices.some((notice) => notice.code === ending.code)) onNotice(ending);

  const turn: Turn = withoutUndefined({
    ...reading,
    ...protocol.format,
    model: model.identity,
    finishReason: streamed.outcome.finishReason,
    runId: run.id,
    setupId,
    // A reply that broke off may hold reasoning that its signature does not cover.
    verbatim: ["aborted", "error"].includes(streamed.outcome.finishReason)
      ? undefined
      : streamed.outcome.verbatim,
    constrained: streamed.outcome.constrained || undefined,
    usage: streamed.outcome.usage,
    estimate: { inputTokens: estimate, outputTokens: estimateReplyTokens(streamed.reply) },
    timing: withoutUndefined({ startedAt, firstTokenAt: streamed.firstTokenAt, endedAt: Date.now() }),
    contextLimit: contextLimitOf(plan) ?? failure?.contextLimit,
    compaction,
    notices: notices.length > 0 ? notices : undefined,
    failure: streamed.outcome.failure,
  });
  return { id: messageId, role: "assistant", content, createdAt: startedAt, turn };
}

function repairNotices({ content }: Reply): Notice[] {
  const repairs = content.flatMap((part) =>
    part.type === "tool-call" && !part.mistake ? (part.repairs ?? []) : [],
  );
  return repairs.map(({ message }) => ({ code: "call-repaired", message }));
}

function endingNotice({ reply, outcome }: StreamedReply): Notice | undefined {
  switch (outcome.finishReason) {
    case "max-tokens":
      return { code: "cut-off", message: say`The reply was cut off by the token limit.` };
    case "content-filter":
      return {
        code: "content-filter",
        message: say`The reply was cut off by the provider's content filter.`,
      };
    case "stop":
    case "tool-calls":
      if (reply.content.some((part) => part.type !== "reasoning")) return undefined;
      return { code: "empty-reply", message: say`The model ended its reply without an answer or a call.` };
    default:
      return undefined;
  }
}

function estimateReplyTokens({ content }: Reply): number {
  return content.reduce(
    (sum, part) =>
      sum +
      estimateTokens(
        part.type === "tool-call" ? part.toolName + (part.rawInput ?? JSON.stringify(part.input)) : part.text,
      ),
    0,
  );
}
