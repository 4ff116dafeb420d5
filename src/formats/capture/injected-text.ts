// An agent's harness adds text of its own to the user's side. This file tells it from what the user wrote.
import { withPlainSpaces } from "../../agent/spaces.ts";
import type { CapturedMessage, CapturedNote, CapturedResult } from "./captured-message.ts";

interface Stretch {
  text: string;
  isInjected: boolean;
}

const REMINDER = "system-reminder";

/** Elements that a harness puts before or after the user's words, or sends on their own. */
const INJECTED_TAGS = new Set(
  Object.values({
    "Claude Code": `${REMINDER} command-name command-message command-args local-command-caveat
      local-command-stdout local-command-stderr bash-input bash-stdout bash-stderr user-prompt-submit-hook
      session-start-hook task-notification ide_opened_file ide_selection ide_diagnostics available-deferred-tools`,
    Codex: `environment_context user_instructions user_shell_command user_action turn_aborted skill
      subagent_notification recommended_plugins goal_context hook_prompt`,
    "Gemini CLI": "session_context hook_context state_snapshot",
    Cursor:
      "user_info system_reminder project_layout git_status agent_transcripts agent_skills attached_files",
    "GitHub Copilot": "environment_info workspace_info",
    Cline: "mode_notice",
  }).flatMap((names) => names.split(/\s+/)),
);

/** How a text begins that a harness wrote from start to end. */
const INJECTED_OPENINGS = Object.values({
  "Claude Code": [
    "[Request interrupted by user",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "CRITICAL: Respond with TEXT ONLY.",
  ],
  Codex: ["# AGENTS.md instructions", "Another language model started to solve"],
  "Gemini CLI": [
    "This is the Gemini CLI. We are",
    "This is the Qwen Code. We are",
    "System: Please continue.",
  ],
  pi: ["The conversation history before this point was compacted", "The following is a summary of a branch"],
  Cline: ["[SYSTEM] "],
}).flat();

/** The blocks that follow one of these are the harness's too: a command's prompt, or a mentioned file. */
const ATTACHES = /^\s*(?:<command-message>|--- Content from referenced files ---|Called the Read tool with)/;
/** Claude Code names a command that becomes a prompt in this order, and one that it runs itself in another. */
const PROMPT_COMMAND =
  /^\s*<command-message>[^<]*<\/command-message>\s*<command-name>(\/[^<]*)<\/command-name>(?:\s*<command-args>([^]*)<\/command-args>)?\s*$/;

/** Cursor, GitHub Copilot and the Cline SDK wrap the user's words, and write everything around them. */
const WORDS_TAG = /^<(user_query|userRequest|user_input)(?: [^>\n]{0,80})?>/m;
const CODEX_PREAMBLE = /^\s*# (?:Context from my IDE setup|Files mentioned by the user):/;
const CODEX_REQUEST = /^#{2,3} My request(?: for Codex)?:/m;
/** Gemini CLI once answered its own set-up message in the model's name. */
const ACKNOWLEDGEMENT = /^Got it\. Thanks for the (?:additional )?context!$/;

/** Moves what a harness wrote from a message's texts and results to its notes. */
export function separateInjected(message: CapturedMessage): CapturedMessage {
  if (message.role === "assistant") return message;
  const texts: string[] = [];
  const notes: CapturedNote[] = [...(message.notes ?? [])];
  const note = (text: string) => notes.push({ text, isLeading: texts.length === 0 });
  const results = message.results.map((result) => withoutReminders(result, note));
  let isAttached = message.role === "system";
  for (const block of message.texts) {
    for (const { text, isInjected } of isAttached ? [injected(block)] : stretchesOf(block)) {
      if (!isInjected) texts.push(text);
      else if (text) note(text);
    }
    isAttached ||= ATTACHES.test(withPlainSpaces(block));
  }
  return { ...message, role: "user", texts, results, ...(notes.length > 0 && { notes }) };
}

/**
 * Joins a message that holds only notes to the user's message before it, or else to the one after it.
 * Gives `undefined` when the two stay apart.
 */
export function joinNotes(first: CapturedMessage, second: CapturedMessage): CapturedMessage | undefined {
  const join = (message: CapturedMessage, notes: CapturedNote[]) => ({
    ...message,
    notes,
    skipped: [...first.skipped, ...second.skipped],
  });
  const [before = [], after = []] = [first.notes, second.notes];
  if (holdsOnlyNotes(first) && second.role === "user")
    return join(second, [...before.map(({ text }) => ({ text, isLeading: true })), ...after]);
  if (holdsOnlyNotes(second) && first.role === "user")
    return join(first, [...before, ...after.map(({ text }) => ({ text, isLeading: false }))]);
  return holdsOnlyNotes(first) && ACKNOWLEDGEMENT.test(second.texts.join("")) ? first : undefined;
}

/** A history with its notes set apart. None stands between the results of one reply. */
export function withNotesApart(history: readonly CapturedMessage[]): CapturedMessage[] {
  const messages: CapturedMessage[] = [];
  for (const message of history.map(separateInjected)) {
    const last = messages.pop();
    const joined = last && joinNotes(last, message);
    messages.push(...(joined ? [joined] : last ? passNotesOn(last, message) : [message]));
  }
  return messages;
}

function passNotesOn(first: CapturedMessage, second: CapturedMessage): CapturedMessage[] {
  const { notes, ...bare } = first;
  const areResults = first.results.length > 0 && first.texts.length === 0 && second.results.length > 0;
  return notes && areResults
    ? [bare, { ...second, notes: [...notes, ...(second.notes ?? [])] }]
    : [first, second];
}

export function holdsOnlyNotes({ role, texts, images, results }: CapturedMessage): boolean {
  return role === "user" && texts.length + images.length + results.length === 0;
}

const injected = (text: string): Stretch => ({ text: text.trim(), isInjected: true });
const typed = (text: string): Stretch[] => (text ? [{ text, isInjected: false }] : []);

function stretchesOf(block: string): Stretch[] {
  const [, command, rest = ""] = PROMPT_COMMAND.exec(block) ?? [];
  if (command) return typed(`${command} ${rest}`.trim());
  const { before, middle, after } = peel(block, (tag) => INJECTED_TAGS.has(tag));
  const start = withPlainSpaces(middle).trimStart();
  const isWhollyInjected = ATTACHES.test(start) || INJECTED_OPENINGS.some((it) => start.startsWith(it));
  return [
    ...before.map(injected),
    ...(isWhollyInjected ? [injected(middle)] : unwrap(middle)),
    ...after.map(injected),
  ];
}

function unwrap(text: string): Stretch[] {
  const around = (opening: RegExpExecArray, end: number, closing = "") => [
    injected(text.slice(0, opening.index)),
    ...typed(text.slice(opening.index + opening[0].length, end).trim()),
    injected(text.slice(end + closing.length)),
  ];
  const plain = withPlainSpaces(text);
  const request = CODEX_PREAMBLE.test(plain) && CODEX_REQUEST.exec(plain);
  if (request) return around(request, text.length);
  const opening = /^\s*(?:<|\[Image\])/.test(text) && WORDS_TAG.exec(text);
  const closing = opening ? `</${opening[1]}>` : "";
  const end = text.lastIndexOf(closing);
  return opening && end > opening.index ? around(opening, end, closing) : typed(text);
}

/** A result that is nothing but a reminder, such as that a file is empty, stays as it is. */
function withoutReminders(result: CapturedResult, note: (text: string) => void): CapturedResult {
  const peeled = result.texts.map((text) => peel(text, (tag) => tag === REMINDER));
  const texts = peeled.map(({ middle }) => middle).filter(Boolean);
  if (texts.length === 0) return result;
  for (const { before, after } of peeled) for (const text of [...before, ...after]) note(text);
  return { ...result, texts };
}

/** Takes whole elements off both ends of a text. One in the middle is left, since it may be a quotation. */
function peel(text: string, isInjected: (tag: string) => boolean) {
  const before: string[] = [];
  const after: string[] = [];
  let middle = text;
  for (let length; (length = leadingElement(middle.trimStart(), isInjected)) > 0;) {
    before.push(middle.trimStart().slice(0, length));
    middle = middle
      .trimStart()
      .slice(length)
      .replace(/^\s*\n|^\s+$/, "");
  }
  for (let start; (start = trailingElement(middle.trimEnd(), isInjected)) > 0;) {
    after.push(middle.trimEnd().slice(start));
    middle = middle.slice(0, start).trimEnd();
  }
  return { before, middle, after: after.reverse() };
}

/** Its length, or 0. */
function leadingElement(text: string, isInjected: (tag: string) => boolean): number {
  const [, tag] = /^<([\w-]{1,40})[ >]/.exec(text) ?? [];
  const end = tag && isInjected(tag) ? text.indexOf(`</${tag}>`) : -1;
  return end < 0 ? 0 : end + `</${tag}>`.length;
}

/** Where it starts, which is on a line of its own, or 0. */
function trailingElement(text: string, isInjected: (tag: string) => boolean): number {
  const [, tag] = /<\/([\w-]+)>$/.exec(text.slice(-43)) ?? [];
  return tag && isInjected(tag) ? text.lastIndexOf(`\n<${tag}>`) + 1 : 0;
}
