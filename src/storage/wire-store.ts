import { isJsonObject } from "../agent/json.ts";
import type { Message } from "../agent/message.ts";
import type { Exchange, Piece, RpcRecord, WireRecord } from "../wire/exchange.ts";
import { pieceDetacher, withImages } from "../wire/shared-images.ts";
import type { Database } from "./database.ts";
import type { StoredChange } from "./save-changes.ts";
import { keysUnder } from "./schema.ts";
import type { WriteQueue } from "./write-queue.ts";

const BATCH = 200;

const isReadable = (record: unknown) => isJsonObject(record) && typeof record.id === "string";

/** One conversation's wire record. Responses are large, so they are read on demand and not kept. */
export class WireStore {
  readonly #database: Database;
  readonly #conversationId: string;
  readonly #queue: WriteQueue;
  readonly #messages: () => Message[];
  /** The pieces that this tab has saved. Each request repeats earlier pieces, which need no second write. */
  readonly #pieces = new Map<string, Piece>();
  readonly #underWay = new Map<string, Extract<StoredChange, { store: "exchanges" }>>();
  #position = 0;

  constructor(database: Database, conversationId: string, queue: WriteQueue, messages: () => Message[]) {
    this.#messages = messages;
    this.#database = database;
    this.#conversationId = conversationId;
    this.#queue = queue;
  }

  /** Saves an exchange as it stands. Call it again as the exchange is filled in, and when it has ended. */
  saveExchange(value: Exchange, { pieces = [], ended }: { pieces?: readonly Piece[]; ended: boolean }): void {
    this.savePieces(pieces);
    const position = this.#underWay.get(value.id)?.position ?? this.#nextPosition();
    const change = { store: "exchanges" as const, position, value };
    if (ended) this.#underWay.delete(value.id);
    else this.#underWay.set(value.id, change);
    this.#queue.add(change);
  }

  savePieces(pieces: readonly Piece[]): void {
    const detach = pieceDetacher(this.#messages);
    for (const piece of pieces) {
      if (this.#pieces.has(piece.id)) continue;
      const value = detach(piece);
      this.#pieces.set(piece.id, value);
      this.#queue.add({ store: "pieces", value });
    }
  }

  saveRpc(value: RpcRecord): void {
    this.#queue.add({ store: "rpc", position: this.#nextPosition(), value });
  }

  /** One turn's, oldest first, or without an id the whole conversation's. One under way is included. */
  exchanges(messageId?: string): Promise<Exchange[]> {
    return this.#read("exchanges", messageId, [...this.#underWay.values()]) as Promise<Exchange[]>;
  }

  /** All of them, each as `shorten` leaves it. They are read in batches, so few whole responses are held at once. */
  async shortExchanges(shorten: (exchange: Exchange) => Exchange): Promise<Exchange[]> {
    const inMemory = [...this.#queue.unsaved(), ...this.#underWay.values()].flatMap((change) =>
      change.store === "exchanges" ? [change.value] : [],
    );
    const all = new Map<string, Exchange>();
    await this.#database.read(async (db) => {
      const keys = await db.getAllKeys("exchanges", keysUnder(this.#conversationId));
      for (let at = 0; at < keys.length; at += BATCH) {
        const range = IDBKeyRange.bound(keys[at], keys[at + BATCH - 1] ?? keys.at(-1));
        for (const exchange of await db.getAll("exchanges", range))
          if (isReadable(exchange)) all.set(exchange.id, shorten(exchange));
      }
    });
    for (const exchange of inMemory) all.set(exchange.id, shorten(exchange));
    return [...all.values()];
  }

  rpc(messageId?: string): Promise<RpcRecord[]> {
    return this.#read("rpc", messageId, []) as Promise<RpcRecord[]>;
  }

  async pieces(): Promise<Map<string, Piece>> {
    const unsaved = this.#queue
      .unsaved()
      .flatMap((change) => (change.store === "pieces" ? [change.value] : []));
    const stored = await this.#database.read((db) => db.getAll("pieces", keysUnder(this.#conversationId)));
    const all = [
      ...withImages(
        (stored ?? []).filter((piece) => isJsonObject(piece)),
        this.#messages(),
      ),
      ...unsaved,
      ...this.#pieces.values(),
    ];
    return new Map(all.map((piece) => [piece.id, piece]));
  }

  recordedPiece(id: string): Piece | undefined {
    return this.#pieces.get(id);
  }

  recordedPieces(): Piece[] {
    return [...this.#pieces.values()];
  }

  async whole(): Promise<WireRecord> {
    const [exchanges, pieces, rpc] = await Promise.all([this.exchanges(), this.pieces(), this.rpc()]);
    return { exchanges, pieces: [...pieces.values()], rpc };
  }

  async #read(
    store: "exchanges" | "rpc",
    messageId: string | undefined,
    underWay: StoredChange[],
  ): Promise<(Exchange | RpcRecord)[]> {
    const inMemory = [...this.#queue.unsaved(), ...underWay].flatMap((change) =>
      change.store === store && (messageId === undefined || change.value.messageId === messageId)
        ? [change.value]
        : [],
    );
    const prefix = messageId === undefined ? [this.#conversationId] : [this.#conversationId, messageId];
    const stored = (await this.#database.read((db) => db.getAll(store, keysUnder(...prefix)))) ?? [];
    const readable = stored.filter(isReadable);
    return [...new Map([...readable, ...inMemory].map((record) => [record.id, record])).values()];
  }

  /** Later than any position that an import or another tab gave. */
  #nextPosition(): number {
    return (this.#position = Math.max(this.#position + 1, Date.now()));
  }
}
