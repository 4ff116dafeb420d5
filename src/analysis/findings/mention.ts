import { partsOf, textOf } from "../../agent/message.ts";
import { isFromUser, replyText, type TurnRecord } from "../turn-record.ts";
import { type Evidence, quote } from "./evidence.ts";

/** Where the turn names a tool: in the user's request, or else in the reply or its reasoning. */
export function findMention(turn: TurnRecord, name: string): Evidence | undefined {
  const asked = turn.history.at(-1);
  return search("request", asked && isFromUser(asked) ? textOf(asked) : "", name) ?? findInReply(turn, name);
}

export function findInReply({ message }: TurnRecord, name: string): Evidence | undefined {
  const reasoning = partsOf(message, "reasoning").map(({ text }) => text);
  return search("reply", replyText(message), name) ?? search("reasoning", reasoning.join("\n"), name);
}

function search(source: Evidence["source"], text: string, name: string): Evidence | undefined {
  const escaped = name.replace(/\W/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // A name such as "fetch" is also a word, so it counts only when it is set off as a name.
  const pattern = /^[a-z]+$/i.test(name)
    ? new RegExp(`(?<=[\`<"])${escaped}(?=[\`>"])|\\b${escaped}(?= tool\\b| ?工具)`)
    : new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`);
  const at = text.search(pattern);
  return at < 0 ? undefined : quote(source, text, at, at + name.length);
}
