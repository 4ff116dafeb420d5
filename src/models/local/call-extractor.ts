import { newToolCallId } from "../../agent/id.ts";
import { isJsonObject, parseJson } from "../../agent/json.ts";
import { JsonScanner } from "../../agent/json-scanner.ts";
import type { ModelCall, ModelDelta } from "../../agent/model.ts";
import type { CallFormat } from "./call-formats.ts";

const HEAD = /^\s*\{\s*"name"\s*:\s*"([^"\\]*)"\s*,\s*"(?:arguments|parameters)"\s*:$/;
const LOOSE_HEAD = /["']?name["']?\s*:\s*["']([^"']+)["']\s*,?\s*(?:["']?(?:arguments|parameters)["']?\s*:)?/;
const LONGEST_HEAD = 300;

interface OpenCall {
  text: string;
  /** The last few characters outside strings. */
  tail: string;
  json: JsonScanner;
  /** The tool's name and the length of `{"name": "…", "arguments":`, once the call has begun with that. */
  head?: { name: string; length: number };
}

/** Finds the calls in a reply as it streams, and keeps their markup out of the text. */
export class CallExtractor {
  readonly calls: ModelCall[] = [];
  readonly #onDelta: (delta: ModelDelta) => void;
  readonly #tagged: boolean;
  readonly #opener: string;
  readonly #closer: string;
  #held = "";
  #call: OpenCall | undefined;
  #afterCall = false;

  constructor(format: CallFormat, onDelta: (delta: ModelDelta) => void) {
    this.#onDelta = onDelta;
    this.#tagged = format.open !== "";
    this.#opener = format.open.trim() || '{"name"';
    this.#closer = format.close.trim();
  }

  push(text: string): void {
    let rest = text;
    while (rest) rest = this.#call ? this.#readCall(this.#call, rest) : this.#readProse(rest);
  }

  end(): void {
    if (this.#call) this.#close(this.#call);
    if (!this.#afterCall) this.#emitText(this.#held);
  }

  #readProse(more: string): string {
    let text = this.#held + more;
    if (this.#afterCall) {
      text = text.trimStart();
      if (text.startsWith(this.#closer)) text = text.slice(this.#closer.length).trimStart();
      this.#held = text;
      if (this.#closer.startsWith(text)) return "";
      this.#afterCall = false;
    }
    const start = text.indexOf(this.#opener);
    const proseEnd = start >= 0 ? start : text.length - partialMarkerLength(text, this.#opener);
    this.#emitText(text.slice(0, proseEnd));
    this.#held = start >= 0 ? "" : text.slice(proseEnd);
    if (start < 0) return "";
    this.#call = { text: "", tail: "", json: new JsonScanner() };
    return text.slice(this.#tagged ? start + this.#opener.length : start);
  }

  #readCall(call: OpenCall, more: string): string {
    let shown = "";
    let read = 0;
    let closed = false;
    while (read < more.length && !closed) {
      const character = more.charAt(read++);
      closed = this.#step(call, character);
      if (call.head) {
        const { inString, depth } = call.json;
        if (inString || depth > 1 || (depth === 1 && character === "}")) shown += character;
      } else if (character === ":" && call.text.length < LONGEST_HEAD) {
        const name = HEAD.exec(call.text)?.[1];
        if (name === undefined) continue;
        call.head = { name, length: call.text.length };
        this.#onDelta({ type: "tool-call", index: this.calls.length, name });
      }
    }
    if (shown) this.#onDelta({ type: "tool-call", index: this.calls.length, argumentsText: shown });
    if (closed) this.#close(call);
    return more.slice(read);
  }

  /** True when the call has ended: its braces balance, or its closing tag stands outside a string. */
  #step(call: OpenCall, character: string): boolean {
    call.text += character;
    const wasInString = call.json.inString;
    call.json.push(character);
    if (wasInString) return false;
    if (character === "}" && call.json.depth <= 0) return true;
    if (!this.#tagged) return false;
    call.tail = (call.tail + character).slice(-this.#closer.length);
    return call.tail === this.#closer;
  }

  #close(call: OpenCall): void {
    this.#call = undefined;
    const found = this.#interpret(call);
    if (!found) return this.#emitText(this.#tagged ? this.#opener + call.text : call.text);
    if (!call.head) this.#onDelta({ type: "tool-call", index: this.calls.length, ...found });
    this.calls.push({ id: newToolCallId(), ...found });
    this.#afterCall = true;
  }

  /** Broken arguments are passed on as written: the protocol repairs or refuses them. */
  #interpret({ text, head, json }: OpenCall): Omit<ModelCall, "id"> | undefined {
    const trimmed = text.trimEnd();
    const body =
      this.#tagged && trimmed.endsWith(this.#closer) ? trimmed.slice(0, -this.#closer.length) : text;
    const whole = parseJson(body);
    const argumentsFrom = (start: number) =>
      body.slice(start, json.depth === 0 ? body.lastIndexOf("}") : undefined).trim();
    if (head && (whole === undefined || parseJson(argumentsFrom(head.length)) !== undefined)) {
      return { name: head.name, argumentsText: argumentsFrom(head.length) };
    }
    if (isJsonObject(whole) && typeof whole.name === "string") {
      const input = whole.arguments ?? whole.parameters;
      if (input === undefined && !this.#tagged) return undefined;
      return { name: whole.name, argumentsText: JSON.stringify(input ?? {}) };
    }
    const loose = this.#tagged ? LOOSE_HEAD.exec(body.slice(0, LONGEST_HEAD)) : null;
    return loose?.[1]
      ? { name: loose[1], argumentsText: argumentsFrom(loose.index + loose[0].length) }
      : undefined;
  }

  #emitText(text: string): void {
    if (text) this.#onDelta({ type: "text", text });
  }
}

/** The length of the longest end of `text` that could still grow into `marker`. */
export function partialMarkerLength(text: string, marker: string): number {
  for (let length = Math.min(text.length, marker.length - 1); length > 0; length--) {
    if (text.endsWith(marker.slice(0, length))) return length;
  }
  return 0;
}
