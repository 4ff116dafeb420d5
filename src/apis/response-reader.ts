import { isJsonObject, isTooDeep, type JsonObject, parseJson } from "../agent/json.ts";
import type { FinishReason, ModelDelta, Usage } from "../agent/model.ts";
import type { Api, ApiReader, EventReader, EventResult } from "./api.ts";
import { readApiError } from "./api-error.ts";
import { withDistinctIds } from "./call-ids.ts";
import { API_READERS, APIS, DEFAULT_API } from "./index.ts";
import { createLineSplitter } from "./line-splitter.ts";

const ERROR_EVENT = /^event:\s*error\s*$/;

/** Why a body is not a finished reply. */
export type Fault =
  | { kind: "error"; body: string }
  /** It ended before the event that ends a reply. */
  | { kind: "cut" }
  /** An event in the middle was not JSON, so a part of the reply is missing. */
  | { kind: "damaged" }
  /** It is no answer of this API. */
  | { kind: "foreign"; body: string };

export interface ResponseResult extends Omit<EventResult, "ending" | "lacksParts"> {
  /** The provider will go on with the reply if it gets it back. */
  paused?: boolean;
  finishReason: FinishReason;
  usage?: Usage;
  /** Present exactly when `finishReason` is `error`. */
  fault?: Fault;
}

/** One thing that a line of a response says. */
export interface Meaning {
  kind:
    | "text"
    | "reasoning"
    | "call"
    | "arguments"
    | "finish"
    | "usage"
    | "error"
    | "done"
    | "comment"
    | "unreadable";
  text: string;
}

export interface ReaderOptions {
  /** The API that was asked. Without it, the response is read as whichever API's it turns out to be. */
  api?: Api;
  /** The request's limit on the reply. */
  tokenLimit?: number;
  onDelta?(delta: ModelDelta): void;
  /** Gets every line, blank ones too. Its meanings are added as they become known, some only at the end. */
  onLine?(line: string, meanings: Meaning[]): void;
  /** Names a call that came without an id of its own. */
  newCallId?: () => string;
}

/**
 * Reads a response: server-sent events, JSON Lines or one JSON document. It never throws. An SSE library
 * would not do: it waits for the blank line after each event, which many endpoints leave out.
 */
export class ResponseReader {
  /** Whether any delta has been passed on. */
  started = false;

  readonly #options: ReaderOptions;
  readonly #lines = createLineSplitter((line) => this.#readLine(line));
  #events: EventReader;
  /** The API of the first event that could be only one API's. */
  #owner: ApiReader | undefined;
  /** The text so far, until it proves to be an event stream. */
  #body: string | undefined = "";
  /** How many lines were each a JSON object. Undefined once one was something else. */
  #jsonLines: number | undefined = 0;
  /** Data that was not JSON on its own: an event spread over several lines, or damage. */
  #unread: { data: string; meanings: Meaning[] | undefined } | undefined;
  #inErrorEvent = false;
  #damaged = false;
  #meanings: Meaning[] | undefined;
  #firstMeanings: Meaning[] | undefined;

  constructor(options: ReaderOptions = {}) {
    this.#options = options;
    this.#events = (options.api ?? APIS[DEFAULT_API]).createEventReader(this.#emit, options.tokenLimit);
  }

  /** Whether the response has said that it is over. */
  get done(): boolean {
    return this.#events.progress === "over" || this.#events.error !== undefined;
  }

  /** Takes the response's text, cut anywhere. */
  push(text: string): void {
    if (this.#body !== undefined) this.#body += text;
    this.#lines.push(text);
  }

  end(): ResponseResult {
    this.#lines.end();
    this.#endEvent();
    const unreadable = this.#body === undefined ? undefined : this.#readDocument(this.#body);
    const { ending, lacksParts = false, ...result } = this.#events.result();
    this.#damaged ||= lacksParts;
    const calls = withDistinctIds(result.calls, this.#options.newCallId);
    const usage = this.#events.usage();
    const fault = unreadable ?? this.#findFault(ending);
    const whole = { ...result, calls, ...(usage && { usage }) };
    if (fault) return { ...whole, finishReason: "error", fault };
    if (ending === "paused") return { ...whole, finishReason: "stop", paused: true };
    return { ...whole, finishReason: ending ?? (calls.length > 0 ? "tool-calls" : "stop") };
  }

  readonly #emit = (delta: ModelDelta): void => {
    this.started = true;
    this.#options.onDelta?.(delta);
    if (!this.#meanings) return;
    if (delta.type !== "tool-call") return this.#report(delta.type, delta.text);
    if (delta.name) this.#report("call", delta.name);
    if (delta.argumentsText) this.#report("arguments", delta.argumentsText);
  };

  #report(kind: Meaning["kind"], text = ""): void {
    this.#meanings?.push({ kind, text });
  }

  #readLine(line: string): void {
    this.#options.onLine?.(line, (this.#meanings = []));
    if (line === "") this.#endEvent();
    else if (line.startsWith("data:")) this.#readData(line.slice(5).trim());
    else if (line.startsWith("event:")) {
      this.#endEvent();
      this.#inErrorEvent = ERROR_EVENT.test(line);
    } else if (line.startsWith("error:")) {
      // Older builds of llama-server.
      this.#inErrorEvent = true;
      this.#readData(line.slice(6).trim());
    } else if (line.startsWith(":")) this.#report("comment");
    else if (this.#body !== undefined) this.#readJsonLine(line);
    // A gateway that fails in mid-stream may write its usual error body.
    else if (line.startsWith('{"error"')) this.#readData(line.trim());
  }

  #readJsonLine(line: string): void {
    this.#firstMeanings ??= this.#meanings;
    if (this.#jsonLines === undefined) return;
    const value = line.startsWith("{") ? parseJson(line) : undefined;
    this.#jsonLines = value === undefined ? undefined : this.#jsonLines + 1;
    this.#readValue(value);
  }

  #readData(data: string): void {
    // A web page's script can have lines that look like events.
    if (data === "" || (this.#body !== undefined && /^\s*</.test(this.#body))) return;
    const isDone = data === "[DONE]";
    const value = isDone ? null : parseJson(data);
    const goesOn = this.#unread && /^[[{]/.test(this.#unread.data) && !isDone && !isWholeEvent(value);
    if (value === undefined || goesOn) {
      (this.#unread ??= { data: "", meanings: this.#meanings }).data += `${data}\n`;
      return;
    }
    if (this.#unread) this.#endEvent();
    this.#body = undefined;
    if (!isDone) return this.#readValue(value);
    this.#events.close?.();
    this.#report("done");
  }

  #endEvent(): void {
    if (this.#unread) {
      const { data, meanings } = this.#unread;
      const current = this.#meanings;
      const value = parseJson(data) ?? (this.#inErrorEvent ? data.trim() : undefined);
      this.#unread = undefined;
      this.#meanings = meanings;
      if (value === undefined) this.#report("unreadable");
      else this.#body = undefined;
      this.#damaged ||= value === undefined && data.startsWith("{") && this.#events.progress === "open";
      this.#readValue(value);
      this.#meanings = current;
    }
    this.#inErrorEvent = false;
  }

  #readValue(value: unknown): void {
    if (value === undefined) return;
    if (this.#inErrorEvent) this.#readEvent({ error: isJsonObject(value) ? (value.error ?? value) : value });
    else if (isJsonObject(value)) this.#readEvent(value);
    // Gemini wraps an error in a list.
    else if (Array.isArray(value)) for (const event of value.filter(isJsonObject)) this.#readEvent(event);
  }

  #readEvent(event: JsonObject): void {
    if (!this.#owner) {
      this.#owner = API_READERS.find((api) => api.ownsEvent(event));
      if (this.#owner && !this.#options.api && !this.#events.error)
        this.#events = this.#owner.createEventReader(this.#emit, this.#options.tokenLimit);
    }
    if (!this.#meanings) return this.#events.read(event);
    const before = this.#standing();
    this.#events.read(event);
    for (const [at, { kind, text }] of this.#standing().entries())
      if (text !== before[at]?.text) this.#report(kind, text);
  }

  /** What the response has said about itself so far. */
  #standing(): Meaning[] {
    const { stopReason = "", error } = this.#events;
    const usage = this.#events.usage();
    return [
      { kind: "finish", text: stopReason },
      { kind: "usage", text: usage ? `${usage.inputTokens} → ${usage.outputTokens}` : "" },
      { kind: "error", text: error ? readApiError(textOfError(error)).explanation : "" },
    ];
  }

  /** For a body that was no event stream. */
  #readDocument(text: string): Fault | undefined {
    if (!this.#owner && !this.#jsonLines) {
      // Keep-alive comments may have gone out before the server knew what it would answer.
      const value = parseJson(text) ?? parseJson(text.replace(/^:.*/gm, ""));
      if (value === undefined && /^\s*($|:|(data|event|id|retry):)/.test(text)) return { kind: "cut" };
      this.#meanings = this.#firstMeanings;
      this.#readValue(value);
    }
    if ((this.#jsonLines ?? 1) <= 1) this.#events.close?.();
    const { error, stopReason } = this.#events;
    return error || stopReason || this.started ? undefined : { kind: "foreign", body: text };
  }

  #findFault(ending: EventResult["ending"]): Fault | undefined {
    const { error, stopReason, progress } = this.#events;
    const { api = this.#owner } = this.#options;
    if (error) return { kind: "error", body: textOfError(error) };
    if (ending === "error") return { kind: "error", body: `finish_reason: ${stopReason}` };
    if (this.#owner && this.#owner !== api && !this.started)
      return { kind: "foreign", body: this.#owner.label };
    if (progress === "open") return { kind: "cut" };
    return this.#damaged ? { kind: "damaged" } : undefined;
  }
}

function isWholeEvent(value: unknown): boolean {
  return isJsonObject(value) && (Boolean(value.error) || API_READERS.some((api) => api.ownsEvent(value)));
}

function textOfError(error: JsonObject): string {
  return isTooDeep(error) ? "(nested too deeply)" : JSON.stringify(error);
}

/** Reads a response that has all arrived, with its fragments joined. */
export function readResponse(response: string, options: Omit<ReaderOptions, "onDelta"> = {}) {
  let text = "";
  let reasoning: Extract<ModelDelta, { type: "reasoning" }> | undefined;
  const reader = new ResponseReader({
    ...options,
    onDelta(delta) {
      if (delta.type === "text") text += delta.text;
      else if (delta.type === "reasoning") (reasoning ??= { ...delta, text: "" }).text += delta.text;
    },
  });
  reader.push(response);
  return { ...reader.end(), text, reasoning };
}
