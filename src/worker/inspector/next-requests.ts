import { isNearLimit, modelView, predictTokens } from "../../agent/compaction.ts";
import { readEnvironment } from "../../agent/environment.ts";
import { resumption } from "../../agent/interruption.ts";
import { createMessage, type Message, type Part } from "../../agent/message.ts";
import { estimateRequestTokens } from "../../agent/tokens.ts";
import { contextLimitOf, promptOf } from "../../agent/turn-plan.ts";
import { breakdownOf } from "../../analysis/breakdown.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { layOut, readRequestText } from "../../apis/index.ts";
import { createHandModel } from "../../models/by-hand/hand-model.ts";
import { PROTOCOL_NAMES } from "../../protocols/catalogue.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { annotate } from "../runs/annotate.ts";
import { loadEndpoints, planTurn } from "../runs/plan-turn.ts";
import type { NextRequest } from "./views.ts";

/** What sending the draft would ask of the model under each protocol. It sends and stores nothing. */
export async function nextRequests(
  host: Host,
  conversation: LoadedConversation,
  draft: Part[],
): Promise<NextRequest[]> {
  const history = withDraft(conversation, draft);
  const choice = conversation.header.settings.model;
  const standIn = choice ? undefined : createHandModel(() => Promise.resolve(undefined));
  const endpoints = await host.lazyFeature(loadEndpoints);

  const previews = PROTOCOL_NAMES.map(async (protocol): Promise<NextRequest> => {
    const settings = { ...conversation.header.settings, protocol };
    const { plan, setup, writer } = await planTurn(
      host,
      { ...conversation.toolScope(), settings },
      { history, standIn },
    );
    const { sampling, constrainCalls } = plan.settings;
    const { request, grammar } = plan.protocol.encode(modelView(history), promptOf(plan));
    const body =
      choice?.kind === "endpoint"
        ? (
            await endpoints.previewBody(
              choice,
              request,
              sampling,
              constrainCalls ? grammar : undefined,
              writer,
            )
          ).text
        : JSON.stringify(toChatRequest(request));
    const prompt = readRequestText(body) ?? layOut(request);
    const limit = contextLimitOf(plan);
    const tokens = predictTokens(history, plan.model.identity, estimateRequestTokens(request));
    return {
      ...plan.protocol.format,
      body,
      prompt,
      breakdown: breakdownOf(prompt, { setup }),
      willCompact: limit !== undefined && isNearLimit(tokens, limit, sampling.maxTokens),
    };
  });
  return Promise.all(previews);
}

/** The branch with what a run would add to it before its first request. */
export function withDraft(conversation: LoadedConversation, draft: Part[], hasInput = true): Message[] {
  const history = conversation.branch();
  const input = draft.length > 0 ? [createMessage("user", draft)] : [];
  for (const message of [...resumption(history, hasInput), ...input]) {
    message.environment = readEnvironment(history);
    annotate(conversation, message);
    history.push(message);
  }
  return history;
}
