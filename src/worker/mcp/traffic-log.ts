import type { JsonObject } from "../../agent/json.ts";
import type { RpcTraffic } from "../../agent/tool.ts";
import type { LogEntry } from "./view.ts";

type RpcMessage = { id?: unknown; method?: string; params?: JsonObject; error?: unknown };

const MAX_ENTRIES = 300;
const MAX_TEXT = 50_000;

/** A server's latest JSON-RPC messages, in memory only. Headers, and so credentials, never get here. */
export class TrafficLog {
  readonly #entries: (LogEntry & { rpcId: unknown })[] = [];
  #serial = 0;

  add({ direction, message }: RpcTraffic): void {
    const { id: rpcId, method, params, error } = message as RpcMessage;
    const request = method
      ? undefined
      : this.#entries.findLast(
          (entry) => entry.kind === "request" && entry.rpcId === rpcId && entry.direction !== direction,
        );
    const text = JSON.stringify(message, undefined, 2);
    const at = Date.now();
    this.#entries.push({
      serial: ++this.#serial,
      at,
      rpcId,
      direction,
      kind: method ? (rpcId === undefined ? "notification" : "request") : error ? "error" : "result",
      method: method ?? request?.method ?? "",
      subject: [params?.name, params?.uri].find((value) => typeof value === "string") ?? request?.subject,
      tookMs: request && at - request.at,
      // Cloned, because a bare slice would keep the whole text in memory.
      text: text.length > MAX_TEXT ? structuredClone(text.slice(0, MAX_TEXT)) : text,
      isCut: text.length > MAX_TEXT,
    });
    if (this.#entries.length > MAX_ENTRIES) this.#entries.shift();
  }

  after(serial: number): LogEntry[] {
    return this.#entries.filter((entry) => entry.serial > serial);
  }
}
