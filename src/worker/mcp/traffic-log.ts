import { objectOf, stringOf } from "../../agent/fields.ts";
import { parseJson } from "../../agent/json.ts";
import type { RpcTraffic } from "../../agent/tool.ts";
import type { LoggedMessage, RpcExchange, RpcSummary, TrafficFilter } from "./view.ts";

const MAX_EXCHANGES = 300;
const MAX_TEXT = 50_000;
const FAULTS: RpcSummary["outcome"][] = ["error", "unanswered", "cancelled", "stray"];

/** A server's latest requests, each with its answer, in memory only. Headers never get here. */
export class TrafficLog {
  readonly #exchanges: RpcExchange[] = [];
  /** The JSON-RPC ids of the requests that have no answer yet. */
  readonly #waiting = new WeakMap<RpcExchange, unknown>();
  #serial = 0;

  /** `requestId` names the request of an answer whose own id does not. */
  add({ direction, message }: RpcTraffic, requestId?: unknown): void {
    const { id, method, params, result, error } = objectOf(message);
    const { name, uri, requestId: cancelledId } = objectOf(params);
    const at = Date.now();
    const logged = toLogged(message);

    if (typeof method === "string") {
      const cancelled = method === "notifications/cancelled" && this.#waitingFor(cancelledId, direction);
      if (cancelled) cancelled.outcome = "cancelled";
      const subject = stringOf(name) ?? stringOf(uri);
      const outcome =
        id == null ? "notification" : method === "subscriptions/listen" ? "listening" : "unanswered";
      const exchange = this.#append({ at, direction, method, subject, outcome, request: logged });
      if (id != null) this.#waiting.set(exchange, id);
      return;
    }
    const request = this.#waitingFor(requestId ?? id, direction === "sent" ? "received" : "sent");
    if (!request) return void this.#append({ at, direction, method: "", outcome: "stray", answer: logged });
    const hasWrongId = requestId !== undefined && id !== requestId && id !== JSON.stringify(requestId);
    const hasFailed = error != null || result == null || objectOf(result).isError === true || hasWrongId;
    this.#waiting.delete(request);
    request.outcome = hasFailed ? "error" : "result";
    request.answer = logged;
    request.tookMs = at - request.at;
  }

  /** Newest first. Each word of the query has to be in the request or in its answer. */
  list({ query, onlyFaults }: TrafficFilter): { rows: RpcSummary[]; total: number } {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const rows = this.#exchanges.flatMap(({ request, answer, ...summary }) => {
      if (onlyFaults && !FAULTS.includes(summary.outcome)) return [];
      const text = words.length > 0 ? `${request?.text ?? ""}\n${answer?.text ?? ""}`.toLowerCase() : "";
      return words.every((word) => text.includes(word)) ? summary : [];
    });
    return { rows: rows.reverse(), total: this.#exchanges.length };
  }

  get(serial: number): RpcExchange | undefined {
    return this.#exchanges.find((exchange) => exchange.serial === serial);
  }

  /** Oldest first. A message that was cut is its first characters, ending in an ellipsis. */
  toFile(): object[] {
    const read = (logged?: LoggedMessage) =>
      logged && (logged.isCut ? `${logged.text}…` : parseJson(logged.text));
    return this.#exchanges.map(({ at, direction, outcome, tookMs, request, answer }) => ({
      at: new Date(at).toISOString(),
      from: direction === "sent" ? "client" : "server",
      outcome,
      tookMs,
      request: read(request),
      answer: read(answer),
    }));
  }

  #append(fields: Omit<RpcExchange, "serial">): RpcExchange {
    const exchange = { serial: ++this.#serial, ...fields };
    if (this.#exchanges.push(exchange) > MAX_EXCHANGES) {
      // A call that is under way must outlast its own progress notifications.
      const isUnderWay = ({ outcome, subject }: RpcExchange) => outcome === "unanswered" && subject;
      const oldest = this.#exchanges.slice(0, -1).findIndex((other) => !isUnderWay(other));
      this.#exchanges.splice(Math.max(0, oldest), 1);
    }
    return exchange;
  }

  /** The latest, since each session counts its ids from the start. */
  #waitingFor(id: unknown, direction: RpcTraffic["direction"]): RpcExchange | undefined {
    if (id == null) return undefined;
    return this.#exchanges.findLast((it) => it.direction === direction && this.#waiting.get(it) === id);
  }
}

function toLogged(message: unknown): LoggedMessage {
  const text = JSON.stringify(message, undefined, 2);
  const isCut = text.length > MAX_TEXT;
  // Cloned, because a bare slice would keep the whole text in memory.
  return { text: isCut ? structuredClone(text.slice(0, MAX_TEXT)) : text, isCut };
}
