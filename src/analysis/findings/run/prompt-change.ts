import { clip, clipList } from "../../../agent/clip.ts";
import { parseJson } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import type { Setup } from "../../../agent/settings.ts";
import { sharedStart } from "../../../agent/shared-start.ts";
import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { readRequest } from "../../../apis/index.ts";
import { BILLING_LINE } from "../../../apis/messages/billing-line.ts";
import { isSystem, messageText, type SentMessage } from "../../../apis/sent-prompt.ts";
import { formatOf } from "../../../protocols/catalogue.ts";
import type { HistoryDiff } from "../../../wire/history-diff.ts";
import { type Evidence, quote } from "../evidence.ts";

/** The first thing in which a prompt departs from the one before it. */
export interface PromptChange {
  title: string;
  /** A sentence that names it. */
  what: string;
  evidence: Evidence;
  /** An estimate of what had been sent from there on. Absent when that is about all of the prompt. */
  tokens?: number;
}

const CACHE_MARK = /,\s*"cache_control"\s*:\s*\{[^{}]*\}|"cache_control"\s*:\s*\{[^{}]*\}\s*,/g;
const CHARACTERS_PER_TOKEN = 4;
const QUOTED_LENGTH = 80;
const MOST_NAMED = 5;

/** In the order of a prompt: the tools, then the system message. */
export function setupChange(before: Setup, after: Setup): PromptChange | undefined {
  if (before === after) return undefined;
  const [old, next] = [before, after].map(({ settings }) => Object.values(formatOf(settings)).join(" "));
  if (old !== next)
    return {
      title: say`Another protocol broke the cached prefix`,
      what: say`The tools and every earlier call are written anew.`,
      evidence: quote("request", `${old} → ${next}`),
    };
  const systemText = ({ settings, serverInstructions = {} }: Setup) =>
    [
      settings.systemPrompt.replace(BILLING_LINE, ""),
      settings.xmlTemplate ?? "",
      ...Object.values(serverInstructions),
    ].join("\n");
  return toolsChange(before.tools, after.tools) ?? systemChange(systemText(before), systemText(after));
}

function toolsChange(before: ToolDefinition[], after: ToolDefinition[]): PromptChange | undefined {
  const [old, next] = [before.map(toolKey), after.map(toolKey)];
  const title = say`A change of the tools broke the cached prefix`;
  const [added, removed] = [without(next, old), without(old, next)];
  if (added.length + removed.length > 0)
    return {
      title,
      what:
        added.length > 0
          ? say`Newly on offer: ${clipList(added, MOST_NAMED)}.`
          : say`No longer on offer: ${clipList(removed, MOST_NAMED)}.`,
      evidence: quote(
        "definition",
        [...added.map((key) => `+ ${key}`), ...removed.map((key) => `- ${key}`)].join("\n"),
      ),
    };

  const moved = next.findIndex((key, at) => key !== old[at]);
  if (moved >= 0)
    return {
      title: say`The order of the tools broke the cached prefix`,
      what: say`The tool ${next[moved]!} now stands where ${old[moved] ?? "–"} stood. Send the tools in a fixed order.`,
      evidence: quote("definition", `${old.slice(moved).join(", ")}\n→ ${next.slice(moved).join(", ")}`),
    };

  const textOf = (tool?: ToolDefinition) => `${tool?.description}\n${JSON.stringify(tool?.inputSchema)}`;
  const edited = after.findIndex((tool, at) => textOf(tool) !== textOf(before[at]));
  if (edited < 0) return undefined;
  const { evidence } = firstChangedLine("definition", textOf(before[edited]), textOf(after[edited]));
  return { title, what: say`The definition of ${next[edited]!} changed.`, evidence };
}

function systemChange(before: string, after: string): PromptChange | undefined {
  if (before === after) return undefined;
  const { number, was, is, evidence } = firstChangedLine("request", before, after);
  return {
    title: say`A change of the system prompt broke the cached prefix`,
    what: say`Line ${number} was “${was}” and is now “${is}”.`,
    evidence,
  };
}

/** The first message that reads differently. A cache mark that moved, or text that became a block, does not. */
export function historyChange(
  diff: HistoryDiff,
  beforeId: string,
  afterId: string,
): PromptChange | undefined {
  for (const { field, before, after, rest } of diff.differences(beforeId, afterId)) {
    const read = (entry = "") =>
      readRequest({ [field]: [parseJson(entry.replace(CACHE_MARK, ""))] }).messages;
    const [old, next] = [read(before), read(after)];
    const [was, is] = [textOfAll(old), textOfAll(next)];
    if (was === is) continue;
    // A request that goes on from a history which the provider keeps holds none of the model's replies.
    if (!holdsReply(diff.entries(afterId), read)) return undefined;

    const tokens = Math.round(rest() / CHARACTERS_PER_TOKEN);
    if (old.some(isSystem) && next.some(isSystem)) return { ...systemChange(was, is)!, tokens };
    const line = firstChangedLine("request", was, is);
    const role = (old[0] ?? next[0])?.role ?? "";
    return {
      title: say`An edited earlier message broke the cached prefix`,
      what: say`Where a message with the role ${role} read “${line.was}”, the request now reads “${line.is}”.`,
      evidence: line.evidence,
      tokens,
    };
  }
  return undefined;
}

function holdsReply(entries: Iterable<string>, read: (entry: string) => SentMessage[]): boolean {
  for (const entry of entries) if (read(entry).some(({ role }) => role === "assistant")) return true;
  return false;
}

function textOfAll(messages: SentMessage[]): string {
  return messages.map(messageText).join("\n").replace(BILLING_LINE, "");
}

/** Of a long line, the part around the change. */
function firstChangedLine(source: Evidence["source"], before: string, after: string) {
  const same = sharedStart(before, after);
  const start = Math.max(same.lastIndexOf("\n") + 1, same.length - QUOTED_LENGTH / 2);
  const lineOf = (text: string) => text.slice(start).split("\n", 1)[0]!;
  const shown = after.length > same.length ? after : before;
  return {
    number: same.split("\n").length,
    was: clip(lineOf(before), QUOTED_LENGTH),
    is: clip(lineOf(after), QUOTED_LENGTH),
    evidence: quote(source, shown, start, start + lineOf(shown).length),
  };
}

function without(keys: string[], others: string[]): string[] {
  const excluded = new Set(others);
  return keys.filter((key) => !excluded.has(key));
}
