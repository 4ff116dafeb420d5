import { newToolCallId } from "../../agent/id.ts";
import type { Model, ModelIdentity } from "../../agent/model.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { layOut } from "../../apis/index.ts";
import { callStarters } from "./call-starters.ts";
import type { ByHandAsk, HandReply } from "./hand-reply.ts";

const BY_HAND: ModelIdentity = { id: "by-hand", source: "by-hand" };

/**
 * A model played by a person. Its exchange holds the request and the message that they wrote.
 * `ask` gives undefined, or rejects, once the signal aborts.
 */
export function createHandModel(
  ask: (question: ByHandAsk, signal: AbortSignal) => Promise<HandReply | undefined>,
): Model {
  return {
    identity: BY_HAND,
    async stream(request, options) {
      const log = options.record?.({
        url: BY_HAND.source,
        headers: {},
        body: JSON.stringify(toChatRequest(request)),
      });
      const question = { request: layOut(request), starters: callStarters(request, options.grammar) };
      const reply = await ask(question, options.signal).catch(() => undefined);
      if (!reply) {
        log?.end();
        return { finishReason: "aborted", calls: [] };
      }
      const { text, reasoning } = reply;
      const calls = reply.calls.map((call) => ({ ...call, id: newToolCallId() }));
      if (reasoning) options.onDelta({ type: "reasoning", text: reasoning });
      if (text) options.onDelta({ type: "text", text });
      for (const [index, { name, argumentsText }] of calls.entries())
        options.onDelta({ type: "tool-call", index, name, argumentsText });
      const tool_calls = calls.map(({ id, name, argumentsText }) => ({
        id,
        function: { name, arguments: argumentsText },
      }));
      log?.receive(JSON.stringify({ role: "assistant", reasoning, content: text, tool_calls }));
      log?.end();
      return { finishReason: calls.length > 0 ? "tool-calls" : "stop", calls };
    },
  };
}
