import type { Message } from "../../../agent/message.ts";
import type { Setup } from "../../../agent/settings.ts";
import { isForeign } from "../../../analysis/turn-record.ts";
import type { Exchange } from "../../../wire/exchange.ts";
import type { LoadedConversation } from "../../conversations/loaded-conversation.ts";
import type { TurnReader } from "../../inspector/turn-reader.ts";

/** The request of another agent that one of ours is modelled on. */
export interface Precedent {
  setup: Setup;
  /** The messages that it held. */
  history: Message[];
  /** A transcript has none. */
  exchange?: Exchange;
}

/** The turns that came with the import. A copy that the user edited has no measurements. */
export function capturedTurns({ tree }: LoadedConversation): Message[] {
  return tree.all().filter((message) => isForeign(message) && message.turn?.estimate !== undefined);
}

/**
 * The request that was made with the most of this history, or with `turnId` that turn's own. Turns from before
 * the capture began have none, so a later request, which repeated them, stands in.
 */
export async function precedentOf(
  reader: TurnReader,
  history: readonly Message[],
  turnId?: string,
): Promise<Precedent | undefined> {
  const { conversation } = reader;
  const { tree, setups, header } = conversation;
  const of = (setupId: string | undefined, afterId: string | undefined, exchange?: Exchange) => {
    const setup = setups.get(setupId ?? "");
    return setup && { setup, history: tree.branchTo(afterId), exchange };
  };
  const ofTurn = (turn: Message, exchange?: Exchange) => of(turn.turn?.setupId, turn.parentId, exchange);

  const turns = capturedTurns(conversation);
  const depths = new Map<string | undefined, number>(history.map(({ id }, at) => [id, at]));
  // Of several replies to one history, the one that is meant, else the one that the branch goes through.
  const rank = ({ id, parentId }: Message) =>
    (depths.get(parentId) ?? -Infinity) + (id === turnId ? 0.5 : depths.has(id) ? 0.25 : 0);
  const nearest = turns.reduce<Message | undefined>(
    (best, turn) => (best && rank(best) > rank(turn) ? best : turn),
    undefined,
  );
  const { unanswered, setupId } = header.origin ?? {};
  const last = unanswered && of(setupId, unanswered.afterId, await reader.exchange(unanswered.messageId));
  const reach = depths.get(unanswered?.afterId) ?? -Infinity;
  if (!nearest || (last?.exchange && reach > rank(nearest))) return last ?? of(setupId, undefined);

  const own = await reader.exchange(nearest.id);
  if (own) return ofTurn(nearest, own);
  const recorded = new Map((await conversation.wire.exchanges()).map((it) => [it.messageId, it]));
  const later = turns.slice(turns.indexOf(nearest)).find(({ id }) => recorded.has(id));
  if (later) return ofTurn(later, recorded.get(later.id));
  return last?.exchange ? last : ofTurn(nearest);
}
