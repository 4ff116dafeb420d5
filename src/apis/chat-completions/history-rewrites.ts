import { type ChatAssistantMessage, type ChatMessage, joinContent } from "./chat-request.ts";

/** Google's documented stand-in for a call that Gemini did not make itself. */
const NO_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };

export function mapAssistants(
  messages: ChatMessage[],
  change: (message: ChatAssistantMessage) => ChatAssistantMessage,
): ChatMessage[] {
  return messages.map((message) => (message.role === "assistant" ? change(message) : message));
}

/** Gemini signs only the first call of a turn. */
export function withPlaceholderSignature(message: ChatAssistantMessage): ChatAssistantMessage {
  const [first, ...others] = message.tool_calls ?? [];
  if (!first || first.extra_content) return message;
  return { ...message, tool_calls: [{ ...first, extra_content: NO_SIGNATURE }, ...others] };
}

/** Writes out as plain text the calls that carry no reasoning or signature of this model, and their results. */
export function foreignCallsAsText(messages: ChatMessage[]): ChatMessage[] {
  const names = new Map<string, string>();
  const rewritten = messages.map((message): ChatMessage => {
    if (message.role === "tool" && names.has(message.tool_call_id)) {
      return { role: "user", content: `Result of ${names.get(message.tool_call_id)}:\n${message.content}` };
    }
    if (message.role !== "assistant" || !message.tool_calls) return message;
    if (message.reasoning_content || message.tool_calls[0]?.extra_content) return message;
    const lines = message.tool_calls.map(({ id, function: call }) => {
      names.set(id, call.name);
      return `Called ${call.name} with ${call.arguments}`;
    });
    return { role: "assistant", content: [message.content, ...lines].filter(Boolean).join("\n") };
  });
  return mergeUsers(rewritten);
}

export function withShortIds(messages: ChatMessage[]): ChatMessage[] {
  const ids = new Map<string, string>();
  const shorten = (id: string) => {
    const short = ids.get(id) ?? `call${String(ids.size).padStart(5, "0")}`;
    ids.set(id, short);
    return short;
  };
  return messages.map((message): ChatMessage => {
    if (message.role === "tool") return { ...message, tool_call_id: shorten(message.tool_call_id) };
    if (message.role !== "assistant" || !message.tool_calls) return message;
    return { ...message, tool_calls: message.tool_calls.map((call) => ({ ...call, id: shorten(call.id) })) };
  });
}

export function systemAsUser(messages: ChatMessage[]): ChatMessage[] {
  return mergeUsers(
    messages.map((message) => (message.role === "system" ? { ...message, role: "user" } : message)),
  );
}

function mergeUsers(messages: ChatMessage[]): ChatMessage[] {
  const merged: ChatMessage[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (last?.role !== "user" || message.role !== "user") merged.push(message);
    else merged[merged.length - 1] = { role: "user", content: joinContent(last.content, message.content) };
  }
  return merged;
}
