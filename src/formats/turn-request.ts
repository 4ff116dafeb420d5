import { FailureError } from "../agent/failure.ts";
import type { Message } from "../agent/message.ts";
import { say } from "../agent/say.ts";
import type { Setup } from "../agent/settings.ts";
import { readRequestText } from "../apis/index.ts";
import { knownFormat } from "../protocols/catalogue.ts";
import { joinPieces } from "../wire/pieces.ts";
import { namedAsSent } from "./capture/named-as-sent.ts";
import type { ConversationData } from "./conversation.ts";
import { lastTools, openBranch } from "./open-branch.ts";

/** All that a conversation knows of one request. */
export interface TurnRequest extends Omit<Setup, "id" | "withheld"> {
  history: Message[];
  /** Absent if the request had none. */
  reply?: Message;
  /** Another agent's request as it was sent, with the messages that it held. It may be a later one, which repeated this. */
  recorded?: { url: string; headers: Record<string, string>; text: string; history: Message[] };
}

/** The request behind a reply, or else the conversation's last, which may have no reply. */
export function turnRequest(data: ConversationData, replyId?: string): TurnRequest {
  const { conversation, setups } = data;
  const { origin } = conversation;
  const branch = openBranch({
    ...data,
    conversation: { ...conversation, leafId: replyId ?? conversation.leafId },
  });
  // A request that ends in a reply is a whole conversation, and that reply is the one in question.
  const last = branch.at(-1);
  const isOpen = last?.role === "user" || (last?.role === "tool" && origin?.unanswered?.afterId === last.id);
  const at = isOpen ? branch.length : branch.findLastIndex(({ role }) => role === "assistant");
  const [history, reply] = [branch.slice(0, Math.max(0, at)), branch[at]];
  if (history.length === 0)
    throw new FailureError({
      code: "no-request",
      message: say`This conversation has no question that a model was asked.`,
      remedy: say`Give one that holds the turn which missed.`,
    });

  const setupId = reply ? reply.turn?.setupId : origin?.setupId;
  const setup = setups.find(({ id }) => id === setupId);
  const settings = setup?.settings ?? conversation.settings;
  const tools = setup?.tools.length ? setup.tools : lastTools(data);
  const runId = reply?.turn?.runId;
  const recorded = runId === undefined ? recordedRequest(data, reply, setupId) : undefined;
  // The loop forces a call on a run's first request only.
  const isLater = runId !== undefined && history.some(({ turn }) => turn?.runId === runId);
  return {
    history,
    reply,
    settings: {
      ...settings,
      ...knownFormat(reply?.turn ?? settings),
      ...(isLater && settings.toolChoice !== "none" && { toolChoice: undefined }),
      ...(settings.outputSchema && { requireCompletion: true }),
      // A grammar would be a field that the recorded request did not have.
      ...(recorded && { constrainCalls: false }),
      userTools: [],
    },
    tools: recorded ? namedAsSent(tools, readRequestText(recorded.text)?.tools ?? []) : tools,
    serverInstructions: setup?.serverInstructions,
    recorded,
  };
}

/** A reply's own request. One from before the capture began has none, so the next with its setup stands in. */
function recordedRequest(
  data: ConversationData,
  reply: Message | undefined,
  setupId: string | undefined,
): TurnRequest["recorded"] {
  const { conversation, messages, wire } = data;
  const { unanswered, setupId: lastSetupId } = conversation.origin ?? {};
  const exchanges = new Map(wire.exchanges.map((exchange) => [exchange.messageId, exchange]));
  const requests = messages
    .slice(reply ? messages.indexOf(reply) : messages.length)
    .filter(
      ({ id, turn }) => turn && turn.runId === undefined && turn.setupId === setupId && exchanges.has(id),
    )
    .map(({ id, parentId }) => ({ messageId: id, afterId: parentId }))
    .concat(unanswered && lastSetupId === setupId ? unanswered : []);
  for (const { messageId, afterId } of requests) {
    const history = openBranch({ ...data, conversation: { ...conversation, leafId: afterId } });
    const fits = reply ? messageId === reply.id || history.includes(reply) : afterId === conversation.leafId;
    const exchange = exchanges.get(messageId);
    if (!fits || !exchange) continue;
    const pieces = new Map(wire.pieces.map((piece) => [piece.id, piece]));
    const text = joinPieces(exchange.bodyId, (id) => pieces.get(id));
    return { url: exchange.url, headers: exchange.requestHeaders, text, history };
  }
  return undefined;
}
