import { partsOf } from "../agent/message.ts";
import { toolAliases } from "../protocols/tool-names.ts";
import type { SentPrompt } from "./sent-prompt.ts";
import { replyText, type TurnRecord, writtenInput } from "./turn-record.ts";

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

/** A turn's reply as the model wrote it, for a person to edit. */
export function asHandReply({ message, setup }: TurnRecord): HandReply {
  const aliases = toolAliases(setup?.tools ?? []);
  const inText = message.turn?.protocol === "xml" && message.turn.rawText !== undefined;
  const reasoning = partsOf(message, "reasoning").filter((part) => part.field || !inText);
  return {
    text: replyText(message),
    reasoning: reasoning.map((part) => part.text).join("\n") || undefined,
    calls: (inText ? [] : partsOf(message, "tool-call")).map((call) => ({
      name: aliases.aliasOf({ name: call.toolName, server: call.server }),
      argumentsText: writtenInput(call),
    })),
  };
}
