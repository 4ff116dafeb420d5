import type { SentPrompt } from "../../apis/sent-prompt.ts";

/** What a person who plays the model is shown. */
export interface ByHandAsk {
  request: SentPrompt;
  /** For each tool, a call with its values left to fill in: XML for the reply's text, or a function's arguments. */
  starters: { name: string; text: string }[];
}

/** A model's reply as a person writes it. `calls` are function calls; an XML call goes in `text`. */
export interface HandReply {
  text: string;
  reasoning?: string;
  calls: { name: string; argumentsText: string }[];
}
