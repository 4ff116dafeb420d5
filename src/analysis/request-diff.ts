import { sharedStart } from "../agent/shared-start.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { readRequestText } from "../apis/index.ts";
import { messageText, type SentPrompt } from "../apis/sent-prompt.ts";
import { type DiffLine, diffLists, diffText } from "./text-diff.ts";

export interface Change {
  kind: "added" | "removed" | "changed";
  part: "option" | "tool" | "message";
  /** An option's or a tool's name, or a message's role. */
  label: string;
  lines: DiffLine[];
}

export interface RequestDiff {
  changes: Change[];
  /** What a prefix cache can reuse. Templates put the tools first, so a changed tool leaves nothing. */
  prefix: { tokens: number; ofTokens: number; messages: number; ofMessages: number };
  /** The previous prompt was only added to. */
  appendOnly: boolean;
  /** The bodies' identical start, in UTF-8. */
  identicalBytes: number;
}

type Entry = Pick<Change, "part" | "label"> & { text: string };

/** Undefined if either body cannot be read. With the `reported` size of the prompt, tokens are scaled to it. */
export function diffRequests(previousBody: string, body: string, reported?: number): RequestDiff | undefined {
  const [previous, current] = [readRequestText(previousBody), readRequestText(body)];
  if (!previous || !current) return undefined;
  const [before, after] = [promptEntries(previous), promptEntries(current)];
  const differs = after.findIndex((entry, i) => !before[i] || keyOf(entry) !== keyOf(before[i]));
  const kept = differs < 0 ? after.length : differs;
  const [old, next] = [before[kept], after[kept]];
  const partly = old && next && isCounterpart(old, next) ? sharedStart(old.text, next.text) : "";
  const tokensOf = (entries: Entry[]) => entries.reduce((sum, entry) => sum + estimateTokens(entry.text), 0);
  const keptTokens = tokensOf(after.slice(0, kept));
  const allTokens = Math.max(1, keptTokens + tokensOf(after.slice(kept)));
  const ofTokens = reported || allTokens;
  return {
    changes: [...changesOf(optionEntries(previous), optionEntries(current)), ...changesOf(before, after)],
    prefix: {
      tokens: Math.round(Math.min(1, (keptTokens + estimateTokens(partly)) / allTokens) * ofTokens),
      ofTokens,
      messages: Math.max(0, kept - current.tools.length),
      ofMessages: current.messages.length,
    },
    appendOnly: kept === before.length,
    identicalBytes: new TextEncoder().encode(sharedStart(previousBody, body)).length,
  };
}

function optionEntries({ options }: SentPrompt): Entry[] {
  return options.map(({ name, value }) => entryOf("option", name, value));
}

function promptEntries({ tools, messages }: SentPrompt): Entry[] {
  return [
    ...tools.map(({ name, description, parameters }) =>
      entryOf("tool", name, `${description}\n${JSON.stringify(parameters, null, 1)}`),
    ),
    ...messages.map((message) => entryOf("message", message.role, messageText(message))),
  ];
}

const entryOf = (part: Entry["part"], label: string, text: string): Entry => ({ part, label, text });
const keyOf = (entry: Entry) => `${entry.part} ${entry.label} ${entry.text}`;
const isCounterpart = (a: Entry, b: Entry) => a.part === b.part && a.label === b.label;

function changesOf(before: Entry[], after: Entry[]): Change[] {
  const runs = diffLists(before, after, keyOf);
  return runs.flatMap(({ kind, items }, i) => {
    if (kind === "removed") return runs[i + 1]?.kind === "added" ? [] : replace(items, []);
    if (kind === "added") return replace(runs[i - 1]?.kind === "removed" ? runs[i - 1]!.items : [], items);
    return [];
  });
}

/** A removed entry and an added one of the same name are shown as one edit. */
function replace(removed: Entry[], added: Entry[]): Change[] {
  const change = (kind: Change["kind"], { part, label }: Entry, before: string, after: string): Change => {
    return { kind, part, label, lines: diffText(before, after) };
  };
  const unpaired = [...removed];
  const arrived = added.map((entry) => {
    const at = unpaired.findIndex((candidate) => isCounterpart(candidate, entry));
    const old = at < 0 ? undefined : unpaired.splice(at, 1)[0];
    return change(old ? "changed" : "added", entry, old?.text ?? "", entry.text);
  });
  return [...unpaired.map((entry) => change("removed", entry, entry.text, "")), ...arrived];
}
