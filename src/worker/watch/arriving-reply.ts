import { applyDeltas, batchDelta } from "../../agent/live-reply.ts";
import type { Decoder, ReplyDelta } from "../../agent/protocol.ts";
import { ResponseReader } from "../../apis/response-reader.ts";
import { type MessageBuilder, sourceOf } from "../../formats/capture/message-builder.ts";
import type { PlacedRequest } from "../../formats/capture/threads.ts";
import type { RecordedExchange } from "../../formats/recording/recording-reader.ts";
import { formatOf } from "../../protocols/catalogue.ts";
import { protocolFor } from "../../protocols/index.ts";
import type { LaneState } from "../conversations/run-state.ts";

/** Another agent's reply as far as it has come, read as the loop reads one of its own. */
export class ArrivingReply {
  readonly #exchange: RecordedExchange;
  readonly #decoder: Decoder;
  readonly #reader = new ResponseReader({ onDelta: (delta) => this.#decoder.push(delta) });
  readonly #deltas: ReplyDelta[] = [];
  #lane: LaneState;
  #chunksRead = 0;

  constructor(exchange: RecordedExchange, { last, setup }: PlacedRequest, builder: MessageBuilder) {
    const { id, at: startedAt, url } = exchange.request;
    const { settings, tools } = builder.setupAfter(last, setup);
    const model = { id: setup.modelId ?? "", source: sourceOf(url) };
    const turn = { messageId: id, ...formatOf(settings), model, startedAt };
    this.#exchange = exchange;
    this.#lane = { id, leafId: builder.idOf(last), turn, reply: [] };
    this.#decoder = protocolFor(settings).createDecoder({ ...settings, tools, model }, (delta) =>
      batchDelta(this.#deltas, delta),
    );
  }

  /** Reads what has come since it was last asked. */
  lane(): LaneState {
    const { data } = this.#exchange;
    for (const { text } of data.slice(this.#chunksRead)) this.#reader.push(text);
    this.#chunksRead = data.length;
    return (this.#lane = { ...this.#lane, reply: applyDeltas(this.#lane.reply, this.#deltas.splice(0)) });
  }
}
