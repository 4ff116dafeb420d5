import type { Settings } from "../../agent/settings.ts";
import type { MessageBuilder } from "../../formats/capture/message-builder.ts";
import { toConversation } from "../../formats/capture/to-conversation.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { recording } from "../../formats/importers/recording.ts";
import type { ConversationStore } from "../conversations/conversation-store.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";

/** The chat draws each message that its branch grows by. After more than these it jumps to the end instead. */
const MOST_DRAWN = 40;

/** A conversation of a recording that is still growing. The user may change the stored one meanwhile. */
export class WatchedConversation {
  readonly id: string;
  readonly builder: MessageBuilder;
  /** As it was when it was last stored. */
  #stored: ConversationData | undefined;

  constructor(id: string, builder: MessageBuilder) {
    this.id = id;
    this.builder = builder;
  }

  /** For what an earlier visit stored, and the user may have deleted since. */
  takeAsStored(): void {
    this.#stored = this.#data();
  }

  /** Adds what is new. One that was deleted comes back: from the bin, or else whole. */
  async store(conversations: ConversationStore): Promise<void> {
    const [before, data] = [this.#stored, this.#data()];
    if (data.messages.length === 0) return;
    this.#stored = data;
    const loaded = await conversations.bringBack(this.id);
    if (loaded) {
      addRecords(loaded, data, before);
      followHeader(loaded, data, before);
      await loaded.queue.settled();
    } else await conversations.add(data);
  }

  #data(): ConversationData {
    const data = toConversation(this.builder, recording, []);
    return { ...data, conversation: { ...data.conversation, id: this.id } };
  }
}

function newIn<Item extends { id: string }>(items: Item[], before: Item[] = []): Item[] {
  const known = new Set(before.map(({ id }) => id));
  return items.filter(({ id }) => !known.has(id));
}

function addRecords(
  loaded: LoadedConversation,
  { conversation, messages, setups, wire }: ConversationData,
  before?: ConversationData,
): void {
  // A user who has gone to another branch, or is running one, stays there.
  const follows = !loaded.run && (!before || loaded.header.leafId === before.conversation.leafId);
  for (const setup of setups) loaded.addSetup(setup);
  loaded.wire.savePieces(newIn(wire.pieces, before?.wire.pieces));
  for (const exchange of newIn(wire.exchanges, before?.wire.exchanges))
    if (!loaded.tree.get(exchange.messageId)) loaded.wire.saveExchange(exchange, { ended: true });
  const added = newIn(messages, before?.messages).filter(({ id }) => !loaded.tree.get(id));
  const grows = follows && added.length <= MOST_DRAWN;
  for (const message of added) loaded.add(message, grows && message.parentId === loaded.header.leafId);
  if (follows && loaded.header.leafId !== conversation.leafId) loaded.update({ leafId: conversation.leafId });
}

/** Takes over what the agent has changed, such as its tools, unless the user has changed that too. */
function followHeader(
  loaded: LoadedConversation,
  { conversation: now }: ConversationData,
  before?: ConversationData,
): void {
  const { header } = loaded;
  const then = before?.conversation ?? now;
  const keys = Object.keys({ ...then.settings, ...now.settings }) as (keyof Settings)[];
  const changed = keys.filter(
    (key) =>
      !isSame(then.settings[key], now.settings[key]) && isSame(then.settings[key], header.settings[key]),
  );
  if (changed.length > 0)
    loaded.changeSettings(Object.fromEntries(changed.map((key) => [key, now.settings[key]])));
  if (!isSame(header.origin, now.origin)) loaded.update({ origin: now.origin });
  if (!header.title && now.title) loaded.update({ title: now.title });
}

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
