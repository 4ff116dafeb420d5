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
  /** Another agent's request, as it was sent. */
  recorded?: { url: string; headers: Record<string, string>; text: string };
}

/** The request behind a reply, or else the conversation's last, which may have no reply. */
export function turnRequest(data: ConversationData, replyId?: string): TurnRequest {
  const { conversation, setups, wire } = data;
  const { origin } = conversation;
  const branch = openBranch({
    ...data,
    conversation: { ...conversation, leafId: replyId ?? conversation.leafId },
  });
  const unanswered =
    origin?.unanswered?.afterId === branch.at(-1)?.id && replyId === undefined
      ? origin?.unanswered
      : undefined;
  const isOpen = unanswered !== undefined || branch.at(-1)?.role === "user";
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
  const isOwn = reply?.turn?.runId !== undefined;
  const exchange = isOwn
    ? undefined
    : wire.exchanges.findLast(({ messageId }) => messageId === (reply?.id ?? unanswered?.messageId));
  const pieces = new Map(wire.pieces.map((piece) => [piece.id, piece]));
  const text = exchange && joinPieces(exchange.bodyId, (id) => pieces.get(id));
  // A grammar would be a field that the recorded request did not have.
  const constrainCalls = text === undefined ? settings.constrainCalls : false;
  return {
    history,
    reply,
    settings: { ...settings, ...knownFormat(reply?.turn ?? settings), constrainCalls, userTools: [] },
    tools: text === undefined ? tools : namedAsSent(tools, readRequestText(text)?.tools ?? []),
    serverInstructions: setup?.serverInstructions,
    recorded:
      exchange && text !== undefined
        ? { url: exchange.url, headers: exchange.requestHeaders, text }
        : undefined,
  };
}
