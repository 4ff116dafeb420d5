import type { ModelCall, ModelDelta } from "../../agent/model.ts";
import { CallExtractor, partialMarkerLength } from "./call-extractor.ts";
import type { CallFormat } from "./call-formats.ts";

const THINK = "<think>";
const END_THINK = "</think>";
/** Llama 3 may announce a call with this token. */
const PYTHON_TAG = "<|python_tag|>";

/**
 * Splits an engine's raw text into reasoning, text and calls. Calls inside the reasoning are
 * not extracted, and the empty block that switches thinking off is dropped.
 */
export class OutputSplitter {
  text = "";
  reasoned = false;
  readonly #onDelta: (delta: ModelDelta) => void;
  readonly #extractor: CallExtractor | undefined;
  #place: "start" | "thinking" | "answer" = "start";
  #held = "";

  /** Without a format, calls are left in the text for the protocol to read. */
  constructor(format: CallFormat | undefined, onDelta: (delta: ModelDelta) => void) {
    this.#onDelta = (delta) => {
      if (delta.type === "text") this.text += delta.text;
      onDelta(delta);
    };
    this.#extractor = format && new CallExtractor(format, this.#onDelta);
  }

  get calls(): ModelCall[] {
    return this.#extractor?.calls ?? [];
  }

  push(more: string): void {
    const text = this.#held + more;
    this.#held = "";
    if (this.#place === "start") this.#readStart(text.trimStart());
    else if (this.#place === "thinking") this.#readThinking(text);
    else this.#answer(text);
  }

  end(): void {
    if (this.#place === "thinking") this.#reason(this.#held);
    else this.#answer(this.#held);
    this.#extractor?.end();
  }

  #readStart(text: string): void {
    const marker = [THINK, PYTHON_TAG].find((candidate) => text.startsWith(candidate));
    if (marker === THINK) this.#place = "thinking";
    if (marker) return this.push(text.slice(marker.length));
    if (THINK.startsWith(text) || PYTHON_TAG.startsWith(text)) {
      this.#held = text;
      return;
    }
    this.#place = "answer";
    this.#answer(text);
  }

  #readThinking(text: string): void {
    const end = text.indexOf(END_THINK);
    const certain = end >= 0 ? end : text.length - partialMarkerLength(text, END_THINK);
    this.#reason(text.slice(0, certain));
    if (end < 0) {
      this.#held = text.slice(certain);
      return;
    }
    this.#place = "start";
    this.push(text.slice(end + END_THINK.length));
  }

  #reason(piece: string): void {
    const text = this.reasoned ? piece : piece.trimStart();
    if (!text) return;
    this.reasoned = true;
    this.#onDelta({ type: "reasoning", text });
  }

  #answer(text: string): void {
    if (this.#extractor) this.#extractor.push(text);
    else if (text) this.#onDelta({ type: "text", text });
  }
}
