import { say } from "../../agent/say.ts";
import type { ChatMessage } from "./chat-request.ts";
import {
  foreignCallsAsText,
  mapAssistants,
  systemAsUser,
  withShortIds,
  withPlaceholderSignature,
} from "./history-rewrites.ts";
import type { RequestBody } from "./write-request.ts";

/** A change that one model of one endpoint turned out to need. Plain data, so that it can be kept. */
export type Quirk =
  | { change: keyof typeof CHANGES }
  /** With `value` (as JSON), only that value was refused and others are still sent. */
  | { change: "omit"; field: string; value?: string };

interface Change {
  /** Every pattern has to be in the endpoint's error. */
  when: RegExp[];
  apply(body: RequestBody): RequestBody;
  description: string;
}

const REFUSED =
  /unsupported|not (\w+ )?(support|permit|allow)|unknown|unrecogni[sz]ed|unexpected|extra (input|field)|extra_forbidden|instead/i;
const OUT_OF_RANGE =
  /between|range|less than|greater than|at (most|least)|too (large|big|small)|above|below|[<>]/i;
const NEEDS_REASONING =
  /must be passed back|missing.{0,20}reasoning_content|reasoning_content.{0,20}(missing|required)/i;
const NEEDS_SIGNATURE = /thought.?signature/i;
const ESSENTIAL = new Set(["model", "messages", "stream", "tools"]);

const onMessages = (change: (messages: ChatMessage[]) => ChatMessage[]) => (body: RequestBody) => ({
  ...body,
  messages: change(body.messages),
});
const onAssistants = (change: Parameters<typeof mapAssistants>[1]) =>
  onMessages((messages) => mapAssistants(messages, change));
const rename = (from: string, to: string) => (body: RequestBody) =>
  body[from] === undefined ? body : { ...body, [from]: undefined, [to]: body[from] };

/** In the order in which they are tried. */
const CHANGES = {
  // OpenAI's reasoning models.
  "max-completion-tokens": {
    when: [/\bmax_tokens\b/, new RegExp(`${REFUSED.source}|use .?max_completion_tokens`, "i")],
    apply: rename("max_tokens", "max_completion_tokens"),
    description: say`The token limit is sent as max_completion_tokens.`,
  },
  // Mistral.
  "max-tokens": {
    when: [/\bmax_completion_tokens\b/, REFUSED],
    apply: rename("max_completion_tokens", "max_tokens"),
    description: say`The token limit is sent as max_tokens.`,
  },
  // GPT-5.4 and later.
  "no-reasoning-effort": {
    when: [/reasoning.effort/i, /tools|function/i],
    apply: (body) => (body.tools ? { ...body, reasoning_effort: "none" } : body),
    description: say`reasoning_effort is "none" while tools are sent. XML mode keeps the reasoning.`,
  },
  // DeepSeek and Kimi in thinking mode.
  "blank-reasoning": {
    when: [NEEDS_REASONING],
    apply: onAssistants((message) => ({ ...message, reasoning_content: message.reasoning_content || " " })),
    description: say`Earlier turns that have no reasoning get a blank reasoning_content.`,
  },
  // Gemini 3.
  "placeholder-signature": {
    when: [NEEDS_SIGNATURE, /missing|required/i],
    apply: onAssistants(withPlaceholderSignature),
    description: say`Earlier calls that have no thought_signature get a placeholder.`,
  },
  // Groq and Cerebras refuse the field; OpenRouter refuses a signature from another upstream.
  "no-reasoning": {
    when: [
      /reasoning_(content|details)|['"`.]reasoning\b(?!_)|signature/i,
      new RegExp(`${REFUSED.source}|invalid .?signature|corrupt`, "i"),
    ],
    apply: onAssistants(({ role, content, tool_calls }) => ({ role, content, tool_calls })),
    description: say`Earlier reasoning is not sent back.`,
  },
  "calls-as-text": {
    when: [new RegExp(`${NEEDS_REASONING.source}|${NEEDS_SIGNATURE.source}`, "i")],
    apply: onMessages(foreignCallsAsText),
    description: say`Calls made by another model or in XML mode are sent as plain text.`,
  },
  // NVIDIA NIM, and gateways in front of Bedrock or Anthropic.
  "null-content": {
    when: [/content|text field/i, /empty|blank|at least 1|too.short|whitespace|got (''|"")/i],
    apply: onAssistants((message) =>
      message.tool_calls ? { ...message, content: message.content || null } : message,
    ),
    description: say`A turn that only calls tools has null as its content.`,
  },
  // Ollama.
  "empty-content": {
    when: [/content/i, /\b(null|nil|none|nonetype)\b/i],
    apply: onAssistants((message) => ({ ...message, content: message.content ?? "" })),
    description: say`A turn that only calls tools has an empty string as its content.`,
  },
  // Mistral's template, behind a server that makes up ids of its own.
  "short-ids": {
    when: [/tool.?call.?id/i, /length (of )?9|9 (\w+ )?(char|letter)/i],
    apply: onMessages(withShortIds),
    description: say`Call ids are sent as nine letters or digits.`,
  },
  // Gemma's template, and Gemma on Google's API.
  "system-as-user": {
    when: [
      /system.{0,12}(role|message)|role.{0,30}system|developer instruction/i,
      /not (support|enabled|allowed)|unsupported/i,
    ],
    apply: onMessages(systemAsUser),
    description: say`The system prompt is sent as part of the first user message.`,
  },
} satisfies Record<string, Change>;

/** Changes that cannot hold together: learning the first forgets the others. */
const REPLACES: Partial<Record<Quirk["change"], Quirk["change"][]>> = {
  "max-completion-tokens": ["max-tokens"],
  "max-tokens": ["max-completion-tokens"],
  "null-content": ["empty-content"],
  "empty-content": ["null-content"],
  "calls-as-text": ["blank-reasoning", "placeholder-signature"],
};

export function applyQuirks(body: RequestBody, quirks: readonly Quirk[]): RequestBody {
  return quirks.reduce((changed, quirk) => {
    if (quirk.change !== "omit") return CHANGES[quirk.change].apply(changed);
    const refused = quirk.value === undefined || quirk.value === JSON.stringify(changed[quirk.field]);
    return refused ? { ...changed, [quirk.field]: undefined } : changed;
  }, body);
}

export function withQuirk(quirks: readonly Quirk[], added: Quirk): Quirk[] {
  return [...quirks.filter(({ change }) => !REPLACES[added.change]?.includes(change)), added];
}

/** The changes that an error calls for, most specific first. */
export function quirksFor(searchText: string, sent: RequestBody): Quirk[] {
  const names = Object.keys(CHANGES) as (keyof typeof CHANGES)[];
  const known = names.filter((name) => CHANGES[name].when.every((pattern) => pattern.test(searchText)));
  const omissions = Object.keys(sent)
    .filter((field) => !ESSENTIAL.has(field) && sent[field] !== undefined)
    .map((field) => ({ field, at: mentionOf(field, searchText) }))
    .filter(({ at }) => at !== -1)
    .sort((a, b) => a.at - b.at)
    .map(({ field }): Quirk => {
      const onlyThisValue = field === "tool_choice" || OUT_OF_RANGE.test(searchText);
      return { change: "omit", field, ...(onlyThisValue && { value: JSON.stringify(sent[field]) }) };
    });
  return [...known.map((change) => ({ change })), ...omissions];
}

export function describeQuirk(quirk: Quirk): string {
  if (quirk.change !== "omit") return CHANGES[quirk.change].description;
  if (quirk.value === undefined) return say`${quirk.field} is left out.`;
  return say`${quirk.field} is left out when it is ${quirk.value}.`;
}

/** Names such as `user` and `stop` are also ordinary words, and count only in quotes or after a colon. */
function mentionOf(field: string, searchText: string): number {
  if (!/^\w+$/.test(field)) return -1;
  if (field === "stream_options") return searchText.search(/stream_options|include_usage/);
  const ordinary = /^(user|stop|n|store|format|type|think|provider)$/.test(field);
  return searchText.search(new RegExp(ordinary ? `(['"\`.]|: )${field}\\b` : `\\b${field}\\b`, "i"));
}
