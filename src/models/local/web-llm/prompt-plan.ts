import type { PlainMessage } from "../emulate-calls.ts";
import type { ChatTemplate } from "./mlc-files.ts";

export interface EngineMessage {
  role: "system" | "user" | "assistant";
  content: string;
  /** web-llm writes this in place of the role's header. */
  name?: string;
}

/** What the KV cache holds after a reply that ended by itself. */
export interface CachedChat {
  /** The request and its reply, as the next request will render them. */
  plain: PlainMessage[];
  /** The same, as the engine remembers them: it compares byte for byte. */
  messages: EngineMessage[];
  tokens: number;
}

export interface PromptPlan {
  messages: EngineMessage[];
  /** Absent when the whole prompt has to be prefilled. */
  cachedTokens?: number;
}

export interface PromptRules {
  template: ChatTemplate;
  /** Models with a manifest take another path through web-llm's templating. */
  hasManifest: boolean;
}

/** web-llm reuses its cache only when a request is its last conversation plus one message. */
export function planPrompt(
  plain: PlainMessage[],
  cached: CachedChat | undefined,
  rules: PromptRules,
): PromptPlan {
  const added = plain.at(-1);
  if (!cached || !added || !isSame(plain.slice(0, -1), cached.plain)) {
    return { messages: placeSystem(plain, rules.template).map((message) => toEngine(message, rules)) };
  }
  // On a cache hit web-llm omits the previous reply's end marker, so we put it before the next role header.
  const { seps, roles } = rules.template;
  const replyIndex = cached.messages.filter(({ role }) => role !== "system").length - 1;
  const message = toEngine(added, rules);
  const name = (seps[replyIndex % seps.length] ?? "") + (message.name ?? roles.user);
  return { messages: [...cached.messages, { ...message, name }], cachedTokens: cached.tokens };
}

function isSame(these: PlainMessage[], those: PlainMessage[]): boolean {
  const textOf = ({ role, content }: PlainMessage) =>
    `${role} ${role === "assistant" ? content.trim() : content}`;
  return (
    these.length === those.length &&
    these.every((message, at) => those[at] && textOf(message) === textOf(those[at]))
  );
}

/** A template without a place for the system message would drop it, and the tools with it. */
function placeSystem(plain: PlainMessage[], template: ChatTemplate): PlainMessage[] {
  const [system, first, ...rest] = plain;
  if (system?.role !== "system" || !first || template.system_template.includes("{system_message}"))
    return plain;
  return [{ ...first, content: `${system.content}\n\n${first.content}` }, ...rest];
}

function toEngine({ role, content }: PlainMessage, { template, hasManifest }: PromptRules): EngineMessage {
  const engineRole = role === "tool" ? "user" : role;
  // web-llm passes the text to `String.replace` as the replacement, where `$` is special.
  const isReplacement =
    role === "system" || (!hasManifest && template.role_templates?.[engineRole] !== undefined);
  return {
    role: engineRole,
    content: isReplacement ? content.split("$").join("$$") : content,
    ...(role === "tool" && template.roles.tool !== undefined && { name: template.roles.tool }),
  };
}
