import type { SentPrompt } from "./sent-prompt.ts";

/** What a person who plays the model is shown. */
export interface ByHandAsk {
  request: SentPrompt;
}

/** A model's reply as a person writes it. `calls` are function calls; an XML call goes in `text`. */
export interface HandReply {
  text: string;
  reasoning?: string;
  calls: { name: string; argumentsText: string }[];
}
