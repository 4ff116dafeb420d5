import { newId } from "../../agent/id.ts";
import type { Message, Part, Turn } from "../../agent/message.ts";
import type { Settings } from "../../agent/settings.ts";
import type { Checkpoint, ConversationData } from "../../formats/conversation.ts";
import { formatOf } from "../../protocols/catalogue.ts";
import type { Piece } from "../../wire/exchange.ts";
import type { LoadedConversation } from "./loaded-conversation.ts";
import { filesOf } from "./workspace.ts";

/** Branches with a changed copy of a message, and opens that branch. Gives the copy's id. */
export function editMessage(conversation: LoadedConversation, messageId: string, content: Part[]): string {
  conversation.requireIdle();
  const { turn, ...original } = conversation.message(messageId);
  const copy: Message = { ...original, id: newId(), createdAt: Date.now(), content };
  if (copy.role === "assistant") copy.edited = true;
  // The raw text and the measurements belong to the reply that the model really gave.
  if (turn) copy.turn = unmeasured(turn);
  // The turn's other results stay as they were.
  const end = original.role === "user" ? messageId : conversation.endOfTurn(messageId);
  conversation.add(copy);
  const branch = conversation.tree.branchTo(end);
  const kept = new Set(content.flatMap((part) => (part.type === "tool-call" ? [part.toolCallId] : [])));
  let leafId = copy.id;
  for (const result of branch.slice(branch.findIndex((message) => message.id === messageId) + 1)) {
    const orphan =
      turn && !result.content.some((part) => part.type === "tool-result" && kept.has(part.toolCallId));
    if (orphan) continue;
    const parentId = leafId;
    leafId = newId();
    conversation.add({ ...result, id: leafId, parentId });
  }
  conversation.update({ leafId });
  return copy.id;
}

/** Copies the branch that ends in `leafId`, from the first message that it leaves out. Gives the new leaf's id. */
export function branchWithout(
  conversation: LoadedConversation,
  leafId: string | undefined,
  ids: readonly string[],
): string | undefined {
  if (ids.length === 0) return leafId;
  let parentId: string | undefined;
  for (const { turn, ...message } of conversation.tree.branchTo(leafId)) {
    if (ids.includes(message.id)) continue;
    const id = message.parentId === parentId ? message.id : newId();
    if (id !== message.id)
      conversation.add({
        ...message,
        id,
        parentId,
        ...(turn && { turn: { ...unmeasured(turn), rawText: turn.rawText } }),
      });
    parentId = id;
  }
  return parentId;
}

function unmeasured(turn: Turn): Turn {
  const { model, setupId, oneOff, closing } = turn;
  return { ...formatOf(turn), model, setupId, ...(oneOff && { oneOff }), closing, finishReason: "stop" };
}

/** Only the branch up to a message, with the wire record of its turns. */
export async function forkData(
  conversation: LoadedConversation,
  messageId: string,
): Promise<ConversationData> {
  const leafId = conversation.endOfTurn(messageId);
  const { conversation: whole, setups, wire } = await conversation.data();
  const { draft: _draft, pendingFiles: _files, lastRun: _run, ...header } = whole;
  const messages = conversation.tree.branchTo(leafId);
  const ids = new Set(messages.map((message) => message.id));
  const setupIds = new Set([header.origin?.setupId, ...messages.map((message) => message.turn?.setupId)]);
  const exchanges = wire.exchanges.filter((exchange) => ids.has(exchange.messageId));
  return {
    conversation: {
      ...header,
      leafId,
      checkpoints: header.checkpoints.filter((point) => ids.has(point.messageId)),
    },
    messages,
    setups: setups.filter((setup) => setupIds.has(setup.id)),
    wire: {
      exchanges,
      pieces: piecesReachedFrom(
        exchanges.map((exchange) => exchange.bodyId),
        wire.pieces,
      ),
      rpc: wire.rpc.filter((record) => ids.has(record.messageId)),
    },
  };
}

function piecesReachedFrom(roots: string[], pieces: Piece[]): Piece[] {
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  const reached = new Set(roots);
  for (const id of reached) {
    const piece = byId.get(id);
    if (piece && "parts" in piece) for (const part of piece.parts) reached.add(part);
  }
  return pieces.filter((piece) => reached.has(piece.id));
}

export function createCheckpoint(
  conversation: LoadedConversation,
  messageId: string,
  name: string,
): Checkpoint {
  const end = conversation.endOfTurn(messageId);
  const { leafId, settings, pendingFiles } = conversation.header;
  const point = { id: newId(), name, messageId: end, createdAt: Date.now() };
  if (end === leafId) return { ...point, settings, ...(pendingFiles && { pendingFiles }) };
  return { ...point, settings: settingsAt(conversation, end) ?? settings };
}

/**
 * Those of the message's own turn, or for a user message those of the turn that answered it. What another
 * agent, the example or a trial ran with was never the conversation's: it lacks the canned tools, for one.
 */
function settingsAt(conversation: LoadedConversation, messageId: string): Settings | undefined {
  const { origin } = conversation.header;
  if (origin && origin.format !== "wireloupe") return undefined;
  const branch = conversation.tree.branchTo(conversation.leafUnder(messageId));
  const index = branch.findIndex((message) => message.id === messageId);
  const own =
    branch[index]?.role === "user" ? index + 1 : branch.slice(0, index + 1).findLastIndex(({ turn }) => turn);
  // After a request with settings of its own, the run went on with the conversation's.
  const lasting = branch[own]?.turn?.oneOff
    ? branch.slice(own).find(({ turn }) => turn && !turn.oneOff)
    : branch[own];
  const settings = conversation.setups.get(lasting?.turn?.setupId ?? "")?.settings;
  // A turn that ran in the page had a model chosen.
  return settings?.model && settings;
}

export function restoreCheckpoint(
  conversation: LoadedConversation,
  { messageId, settings, pendingFiles }: Checkpoint,
): void {
  conversation.requireIdle();
  keepLooseFiles(conversation);
  const { settings: present } = conversation.header;
  const unset = Object.fromEntries(Object.keys(present).map((key) => [key, undefined]));
  conversation.changeSettings({ ...unset, ...settings, model: settings.model ?? present.model });
  conversation.update({ leafId: messageId, pendingFiles });
}

/** Restoring would lose file changes that no message carries yet, so they get a checkpoint first. */
function keepLooseFiles(conversation: LoadedConversation): void {
  const { leafId, pendingFiles, checkpoints } = conversation.header;
  if (!pendingFiles || leafId === undefined) return;
  const held = checkpoints.some(
    (point) =>
      point.messageId === leafId && JSON.stringify(point.pendingFiles) === JSON.stringify(pendingFiles),
  );
  if (held) return;
  const name = [...filesOf([], pendingFiles).keys()].join(", ");
  if (name)
    conversation.update({ checkpoints: [...checkpoints, createCheckpoint(conversation, leafId, name)] });
}
