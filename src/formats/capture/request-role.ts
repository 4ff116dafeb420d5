import { objectOf } from "../../agent/fields.ts";
import { parseJson } from "../../agent/json.ts";
import type { Traffic } from "./capture.ts";
import type { CapturedMessage } from "./captured-message.ts";
import type { CapturedSetup } from "./read-request.ts";
import { resembles } from "./resembles.ts";
import type { Thread } from "./thread.ts";

/** Claude Code sends the first two when it is asked for gateway hints, and Codex the third. */
export const ROLE_HEADERS = {
  kind: "x-claude-code-request-class",
  agent: "x-claude-code-agent-id",
  task: "x-openai-subagent",
};

const SIDE_KINDS = /^(?:auxiliary|compact|compaction|memory\w*)$/;
/** An instruction says what it wants at its start. */
const INSTRUCTION = 400;
/** How Claude Code and Codex ask for a summary. They keep their prompt and tools for it, which keeps the cache. */
const COMPACTION = /^(?:CRITICAL: Respond with TEXT ONLY|You are performing a CONTEXT CHECKPOINT)/;
const TITLE = /\btitles?\b|标题/i;
const SUMMARY = /\bsummar(?:y|i[sz])|总结|摘要/i;
const ABOUT_A_CHAT = /\b(?:conversation|chat|session|thread|title generator)s?\b|对话|会话/i;
/** A shorter text may be the same by chance. */
const DISTINCT = 12;

/** Tells apart the agents of one harness, where it names them. Empty for the main one. */
export function agentOf({ requestHeaders: headers = {} }: Partial<Traffic> = {}): string {
  return headers[ROLE_HEADERS.agent] ?? headers[ROLE_HEADERS.task] ?? "";
}

/** Whether a harness asks for something of its own: a title, a summary, or a single token to test its key. */
export function isSideRequest(
  { setup, history }: { setup: CapturedSetup; history: CapturedMessage[] },
  traffic: Traffic | undefined,
  { joins, recent }: { joins?: Thread; recent: Thread[] },
): boolean {
  if (!traffic) return false;
  const { [ROLE_HEADERS.kind]: kind, [ROLE_HEADERS.task]: task } = traffic.requestHeaders ?? {};
  if (kind ?? task) return SIDE_KINDS.test(kind ?? task ?? "");
  const { texts = [], notes = [] } = history.at(-1) ?? {};
  if ([...texts, ...notes.map(({ text }) => text)].some((text) => COMPACTION.test(text))) return true;
  const { systemPrompt, tools, sampling } = setup;
  const hasPromptOf = (thread: Thread) => resembles(thread.setup.systemPrompt, systemPrompt);
  if (tools.length > 0 || (joins && joins.setup.tools.length === 0 && hasPromptOf(joins))) return false;
  if (sampling.maxTokens === 1 && !systemPrompt && traffic.url) return true;

  const [prompt, ...asked] = [systemPrompt, ...texts, ...(history[0]?.texts ?? [])];
  const starts = (all: string[]) => all.map((text) => text.slice(0, INSTRUCTION));
  const isOfAChat = (wanted: RegExp) => (start: string) => wanted.test(start) && ABOUT_A_CHAT.test(start);
  if (starts([prompt]).some(isOfAChat(SUMMARY)) && recent.length > 0 && !recent.some(hasPromptOf))
    return true;
  if (starts([prompt, ...asked]).some(isOfAChat(TITLE))) return true;
  const quotes = (thread: Thread) =>
    openingOf(thread).some((text) => asked.some((own) => own.includes(text)));
  return (
    starts([prompt, ...asked]).some((start) => TITLE.test(start)) &&
    recent.some((thread) => quotes(thread) && !hasPromptOf(thread))
  );
}

/** Whether a new conversation's task is what another has just passed to a tool, which has not yet answered. */
export function isDelegated(history: CapturedMessage[], recent: Thread[]): boolean {
  return recent.some((thread) => {
    const calls = thread.leaf?.awaitsEcho ? thread.leaf.message.calls : [];
    // The same task again is another run of it, whatever its first call quoted.
    const isRerun = () => openingOf(thread).some((text) => isWhole(history, text));
    return calls
      .flatMap(({ argumentsText }) => Object.values(objectOf(parseJson(argumentsText))))
      .some(
        (value) =>
          typeof value === "string" && value.length >= DISTINCT && isWhole(history, value) && !isRerun(),
      );
  });
}

const isWhole = (history: CapturedMessage[], text: string) =>
  history.some(({ texts }) => texts.some((own) => own.trim() === text.trim()));

/** The texts before a thread's first reply. */
function openingOf({ nodes }: Thread): string[] {
  const end = nodes.findIndex(({ message }) => message.role === "assistant");
  return nodes.slice(0, end < 0 ? undefined : end).flatMap(({ message }) => message.texts);
}
