import { isJsonObject, parseJson } from "../../agent/json.ts";
import type { FinishReason, ModelDelta, ModelOutcome } from "../../agent/model.ts";
import { ChunkReader } from "./chunk-reader.ts";
import { createLineSplitter } from "./line-splitter.ts";

/** Why a body with a good status is not a finished reply. */
export type Fault =
  | { kind: "error"; body: string }
  /** It ended with neither a finish reason nor `[DONE]`. */
  | { kind: "cut" }
  /** A chunk in the middle was not JSON, so a part of the reply is missing. */
  | { kind: "damaged" }
  | { kind: "foreign"; body: string };

export interface Completion extends Omit<ModelOutcome, "failure"> {
  /** Present exactly when `finishReason` is `error`. */
  fault?: Fault;
}

export interface CompletionReader {
  /** Takes the response's text, cut anywhere. */
  push(text: string): void;
  /** Whether any delta has been passed on. */
  readonly started: boolean;
  /** Whether the stream has said that it is over. */
  readonly done: boolean;
  end(): Completion;
}

const UNUSUAL_ENDINGS: [RegExp, FinishReason][] = [
  [/length|max_(output_)?tokens|context_window/, "max-tokens"],
  [/error|malformed|abort|insufficient/, "error"],
  [/filter|safety|sensitive|recitation|prohibited|blocklist/, "content-filter"],
];

/**
 * Reads a Chat Completions response, streamed or not, and never throws. An SSE library would not do:
 * it waits for the blank line after each event, which many endpoints leave out.
 */
export function createCompletionReader(onDelta: (delta: ModelDelta) => void): CompletionReader {
  const chunks = new ChunkReader(onDelta);
  /** Kept until the body proves to be a stream. */
  let body: string | undefined = "";
  /** Data that was not JSON on its own: an event spread over several lines, or damage. */
  let unread = "";
  let errorEvent = false;
  let damaged = false;
  let done = false;

  function readValue(value: unknown): void {
    // A web page's script can have lines that look like events.
    if (body !== undefined && /^\s*</.test(body)) return;
    body = undefined;
    if (errorEvent) chunks.read({ error: isJsonObject(value) ? (value.error ?? value) : value });
    else if (Array.isArray(value)) for (const item of value) chunks.read(isJsonObject(item) ? item : {});
    else if (isJsonObject(value)) chunks.read(done ? { usage: value.usage } : value);
  }

  function endEvent(): void {
    if (unread) {
      const value = parseJson(unread);
      if (value !== undefined || errorEvent) readValue(value ?? unread.trim());
      else if (unread.startsWith("{") && !chunks.finishReason && !done) damaged = true;
      unread = "";
    }
    errorEvent = false;
  }

  function readData(data: string): void {
    if (data === "") return;
    const value = data === "[DONE]" ? null : parseJson(data);
    const standsAlone = data === "[DONE]" || (isJsonObject(value) && (value.choices || value.error));
    if (value === undefined || (/^[[{]/.test(unread) && !standsAlone)) {
      unread += `${data}\n`;
      return;
    }
    if (unread) endEvent();
    readValue(value);
    done ||= data === "[DONE]";
  }

  const lines = createLineSplitter((line) => {
    if (line === "") endEvent();
    else if (line.startsWith("data:")) readData(line.slice(5).trim());
    else if (line.startsWith("event:")) errorEvent = line.slice(6).trim() === "error";
    else if (line.startsWith("error:")) {
      // Older builds of llama-server.
      errorEvent = true;
      readData(line.slice(6).trim());
    } else if (body === undefined && line.startsWith('{"error"')) {
      // A gateway that fails in mid-stream may write its usual error body.
      readData(line.trim());
    }
  });

  function readWhole(text: string): Fault | undefined {
    // Keep-alive comments may have gone out before the server knew what it would answer.
    const value = parseJson(text) ?? parseJson(text.replace(/^:.*/gm, ""));
    if (value === undefined) {
      return /^\s*($|:|(data|event|id|retry):)/.test(text)
        ? { kind: "cut" }
        : { kind: "foreign", body: text };
    }
    readValue(value);
    done = true;
    if (chunks.error || chunks.started || chunks.finishReason) return undefined;
    return { kind: "foreign", body: text };
  }

  function findFault(ending: FinishReason | undefined): Fault | undefined {
    if (chunks.error) return { kind: "error", body: JSON.stringify(chunks.error) };
    if (ending === "error") return { kind: "error", body: `finish_reason: ${chunks.finishReason}` };
    if (!done && !chunks.finishReason) return { kind: "cut" };
    return damaged ? { kind: "damaged" } : undefined;
  }

  return {
    push(text) {
      if (body !== undefined) body += text;
      lines.push(text);
    },
    get started() {
      return chunks.started;
    },
    get done() {
      return done || chunks.error !== undefined;
    },
    end() {
      lines.end();
      endEvent();
      const unreadable = body === undefined ? undefined : readWhole(body);
      const ending = UNUSUAL_ENDINGS.find(([pattern]) => pattern.test(chunks.finishReason ?? ""))?.[1];
      const fault = unreadable ?? findFault(ending);
      const result = chunks.result();
      if (fault) return { ...result, finishReason: "error", fault };
      return { ...result, finishReason: ending ?? (result.calls.length > 0 ? "tool-calls" : "stop") };
    },
  };
}
