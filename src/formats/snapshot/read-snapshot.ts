import { newId } from "../../agent/id.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { defaultSettings } from "../../agent/settings.ts";
import { withImages } from "../../wire/shared-images.ts";
import type { Source } from "../capture/capture.ts";
import type { Conversation, ConversationData } from "../conversation.ts";
import { MAX_SNAPSHOT_DEPTH, parseWithinLimits } from "../limits.ts";
import { titleOf } from "../title-of.ts";
import { checkPieces } from "./check-pieces.ts";
import { checkShape, checkVersion, damaged } from "./damaged.ts";
import { indexById, messageTree } from "./message-tree.ts";
import { SNAPSHOT_VERSION, snapshotSchema } from "./snapshot-schema.ts";

export function isSnapshot(value: unknown): value is JsonObject {
  return isJsonObject(value) && value.format === "wireloupe";
}

const FORMAT_KEY = /"format"\s{0,99}:\s{0,99}"wireloupe"/;

/** The snapshots in a text. A cut or damaged one is refused, unlike a capture, which is read as far as it goes. */
export function snapshotsIn({ text, literals }: Source): ConversationData[] {
  if (!FORMAT_KEY.test(text)) return [];
  const whole = parseWithinLimits(text, MAX_SNAPSHOT_DEPTH);
  if (isSnapshot(whole)) return [readSnapshot(whole)];
  return literals().flatMap(({ value, flaw, line }) => {
    if (!isSnapshot(value)) return [];
    if (flaw === "cut")
      throw damaged(say`The snapshot is damaged: its JSON ends too early, so it was probably cut off.`);
    if (flaw) throw damaged(say`The snapshot is damaged: it is not valid JSON at line ${line}.`);
    return [readSnapshot(value)];
  });
}

/** The inverse of `writeSnapshot`. Throws a `FailureError` that names what is wrong. */
export function readSnapshot(file: JsonObject): ConversationData {
  checkVersion(file.version, SNAPSHOT_VERSION);
  checkShape(snapshotSchema, file);
  const messages = messageTree(file);
  const { setups = [], wire: stored = { exchanges: [], pieces: [], rpc: [] } } = file;
  const wire = { ...stored, pieces: withImages(stored.pieces, messages) };
  indexById(setups);
  indexById(wire.exchanges);
  indexById(wire.rpc);
  checkPieces(wire);
  const leafId = file.messages.at(-1)?.id;
  const conversation = { ...(file.conversation ?? conversationOf(messages)), leafId };
  return withoutOrphans({ conversation, messages, setups, wire });
}

function conversationOf(messages: Message[]): Conversation {
  const settings = defaultSettings();
  const { protocol = settings.protocol, dialect } = messages.findLast(({ turn }) => turn)?.turn ?? {};
  Object.assign(settings, { protocol }, dialect && { dialect });
  const now = Date.now();
  return { id: newId(), title: titleOf(messages), createdAt: now, updatedAt: now, settings, checkpoints: [] };
}

/** Drops the checkpoints and wire records of messages that someone deleted from the file, and says so. */
function withoutOrphans(data: ConversationData): ConversationData {
  const { conversation, wire } = data;
  const ids = new Set(data.messages.map(({ id }) => id));
  const owned = ({ messageId }: { messageId: string }) => ids.has(messageId);
  const orphans = [...conversation.checkpoints, ...wire.exchanges, ...wire.rpc].filter(
    (record) => !owned(record),
  ).length;
  if (orphans === 0) return data;
  const origin = conversation.origin ?? { format: "wireloupe", omissions: [] };
  const omissions = [
    ...origin.omissions,
    say`Records whose message is not in the file were left out: ${orphans}.`,
  ];
  return {
    ...data,
    conversation: {
      ...conversation,
      checkpoints: conversation.checkpoints.filter(owned),
      origin: { ...origin, omissions },
    },
    wire: { ...wire, exchanges: wire.exchanges.filter(owned), rpc: wire.rpc.filter(owned) },
  };
}
