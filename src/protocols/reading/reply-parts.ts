import type { JsonObject } from "../../agent/json.ts";
import type { ReasoningPart, TextPart } from "../../agent/message.ts";
import type { ReplyDelta } from "../../agent/protocol.ts";

/** Collects a reply's text and reasoning, and streams them to `show`. Only space next to markup is dropped. */
export class ReplyParts {
  readonly #show: (delta: ReplyDelta) => void;
  readonly #parts: (TextPart | ReasoningPart)[] = [];
  readonly #shown = new Set<"text" | "reasoning">();
  #fromField: ReasoningPart | undefined;
  #open: TextPart | ReasoningPart | undefined;
  /** Of the open part. Joined only at its end, since a string that grows by thousands of pieces is slow to collect. */
  #pieces: string[] = [];
  #afterMarkup = false;
  #leadingSpace = "";

  constructor(show: (delta: ReplyDelta) => void) {
    this.#show = show;
  }

  get hasText(): boolean {
    return this.#shown.has("text");
  }

  get hasReasoning(): boolean {
    return this.#shown.has("reasoning") || this.#fromField !== undefined;
  }

  add(type: "text" | "reasoning", text: string): void {
    if (this.#open) {
      this.#pieces.push(text);
      this.#show({ type, text });
    } else if (text.trim() === "") this.#leadingSpace += text;
    else {
      const start = this.#afterMarkup ? text.trimStart() : this.#leadingSpace + text;
      const part: TextPart | ReasoningPart = { type, text: start };
      this.#open = part;
      this.#pieces = [start];
      this.#parts.push(part);
      this.#show({ type, text: (this.#shown.has(type) ? "\n\n" : "") + start });
      this.#shown.add(type);
    }
  }

  /** Markup ends the part that is open. */
  close(): void {
    if (this.#open) this.#open.text = this.#pieces.join("").trimEnd();
    this.#open = undefined;
    this.#afterMarkup = true;
  }

  /** Replaces the text that was streamed from an answer's tag with its final, cleaned-up form. */
  closeAs(text: string): void {
    if (this.#open) this.#pieces = [text];
    else this.add("text", text);
    this.close();
  }

  turnTextIntoReasoning(): void {
    this.close();
    if (!this.#shown.delete("text")) return;
    for (const [index, { text }] of this.#parts.entries()) this.#parts[index] = { type: "reasoning", text };
    this.#shown.add("reasoning");
    this.#show({ type: "text-was-reasoning" });
  }

  addFieldReasoning({ text, field }: Pick<ReasoningPart, "text" | "field">): void {
    if (!text) return;
    this.#fromField ??= { type: "reasoning", text: "", ...(field && { field }) };
    this.#fromField.text += text;
    this.#show({ type: "reasoning", text });
  }

  finish(details?: JsonObject[]): (TextPart | ReasoningPart)[] {
    if (this.#open) this.#open.text = this.#pieces.join("");
    if (details?.length) this.#fromField = { type: "reasoning", text: "", ...this.#fromField, details };
    return this.#fromField ? [this.#fromField, ...this.#parts] : this.#parts;
  }
}
