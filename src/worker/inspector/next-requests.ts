import { isNearLimit, predictTokens } from "../../agent/compaction.ts";
import { readEnvironment } from "../../agent/environment.ts";
import { resumption } from "../../agent/interruption.ts";
import { createMessage, type Message, type Part } from "../../agent/message.ts";
import { estimateRequestTokens } from "../../agent/tokens.ts";
import { contextLimitOf } from "../../agent/turn-plan.ts";
import { breakdownOf } from "../../analysis/breakdown.ts";
import { layOut, readRequestText } from "../../apis/index.ts";
import { PROTOCOL_NAMES } from "../../protocols/catalogue.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { annotate } from "../runs/annotate.ts";
import { plannedRequest } from "./planned-request.ts";
import type { NextRequest } from "./views.ts";

/** What sending the draft would ask of the model under each protocol. It sends and stores nothing. */
export async function nextRequests(
  host: Host,
  conversation: LoadedConversation,
  draft: Part[],
): Promise<NextRequest[]> {
  const history = withDraft(conversation, draft);
  const previews = PROTOCOL_NAMES.map(async (protocol): Promise<NextRequest> => {
    const settings = { ...conversation.header.settings, protocol };
    const scope = { ...conversation.toolScope(), settings };
    const { plan, setup, request, body } = await plannedRequest(host, scope, history);
    const prompt = readRequestText(body.text) ?? layOut(request);
    const limit = contextLimitOf(plan);
    const tokens = predictTokens(history, plan.model.identity, estimateRequestTokens(request));
    return {
      ...plan.protocol.format,
      body: body.text,
      prompt,
      breakdown: breakdownOf(prompt, { setup }),
      willCompact: limit !== undefined && isNearLimit(tokens, limit, plan.settings.sampling.maxTokens),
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
