import { type ResponseLine, ResponseLines, linesMatching } from "../../analysis/response-lines.ts";
import type { Exchange } from "../../wire/exchange.ts";
import type { TurnReader } from "./turn-reader.ts";
import type { Place, ResponseView } from "./views.ts";

interface Open {
  exchange: Exchange;
  reader: ResponseLines;
  lines: ResponseLine[];
  /** Its turn had ended when it was read. */
  complete: boolean;
  search?: { query: string; matches: ResponseLine[] };
}

/** Holds the response that is being looked at, so that scrolling and searching read nothing twice. */
export class ResponsePages {
  #open: Open | undefined;

  async open(turns: TurnReader, { messageId, exchangeId }: Place): Promise<Open> {
    const held = this.#open;
    if (held?.complete && held.exchange.id === exchangeId) return held;
    const complete =
      turns.conversation.openLane?.turn?.messageId !== messageId && !turns.conversation.run?.elsewhere;
    const exchange = await turns.wholeExchange(messageId, exchangeId);
    const reader = held?.exchange.id === exchange.id ? held.reader : new ResponseLines();
    return (this.#open = {
      exchange,
      reader,
      lines: reader.read(exchange, complete || exchange.endedAt !== undefined),
      complete,
    });
  }

  async page(
    turns: TurnReader,
    place: Place,
    { query, from, count }: { query: string; from: number; count: number },
  ): Promise<ResponseView> {
    const open = await this.open(turns, place);
    const { exchange, lines } = open;
    if (open.search?.query !== query)
      open.search = { query, matches: query ? linesMatching(lines, query) : lines };
    const { matches } = open.search;
    const { status, responseHeaders: headers = {}, failure, startedAt, endedAt } = exchange;
    return {
      status,
      headers,
      failure,
      duration: startedAt === undefined || endedAt === undefined ? undefined : endedAt - startedAt,
      lineCount: lines.length,
      matchCount: matches.length,
      from,
      lines: matches.slice(from, from + count),
    };
  }
}
