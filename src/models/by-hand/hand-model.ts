import { newToolCallId } from "../../agent/id.ts";
import type { Model, ModelIdentity } from "../../agent/model.ts";
import { toSentPrompt } from "../../apis/sent-prompt.ts";
import { callStarters } from "./call-starters.ts";
import type { ByHandAsk, HandReply } from "./hand-reply.ts";

const BY_HAND: ModelIdentity = { id: "by-hand", source: "by-hand" };

/**
 * A model played by a person. It records the reply as the stream that an endpoint would have sent.
 * `ask` gives undefined, or rejects, once the signal aborts.
 */
export function createHandModel(
  ask: (question: ByHandAsk, signal: AbortSignal) => Promise<HandReply | undefined>,
): Model {
  return {
    identity: BY_HAND,
    async stream(request, options) {
      const log = options.record?.({ url: BY_HAND.source, headers: {}, body: JSON.stringify(request) });
      const question = { request: toSentPrompt(request), starters: callStarters(request, options.grammar) };
      const reply = await ask(question, options.signal).catch(() => undefined);
      if (!reply) {
        log?.end();
        return { finishReason: "aborted", calls: [] };
      }
      const write = (delta: object, finish_reason?: string) =>
        log?.receive(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);

      if (reply.reasoning) {
        write({ reasoning_content: reply.reasoning });
        options.onDelta({ type: "reasoning", text: reply.reasoning });
      }
      if (reply.text) {
        write({ content: reply.text });
        options.onDelta({ type: "text", text: reply.text });
      }
      const calls = reply.calls.map((call) => ({ ...call, id: newToolCallId() }));
      for (const [index, { id, name, argumentsText }] of calls.entries()) {
        write({
          tool_calls: [{ index, id, type: "function", function: { name, arguments: argumentsText } }],
        });
        options.onDelta({ type: "tool-call", index, name, argumentsText });
      }
      write({}, calls.length > 0 ? "tool_calls" : "stop");
      log?.receive("data: [DONE]\n\n");
      log?.end();
      return { finishReason: calls.length > 0 ? "tool-calls" : "stop", calls };
    },
  };
}
